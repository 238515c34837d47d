import { isObject, type Json, type JsonObject } from "./json.ts";

export type OwnerReference = {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
};

export type Metadata = {
  name: string;
  namespace?: string;
  generateName?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: JsonObject[];
};

/** A Kubernetes object. */
export type KubeObject = {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  spec?: JsonObject;
  status?: JsonObject;
  [member: string]: Json | undefined;
};

export type Condition = {
  type: string;
  status: "True" | "False" | "Unknown";
  reason: string;
  message?: string;
  severity?: "Info" | "Warning" | "Error";
  observedGeneration?: number;
  lastTransitionTime?: string;
};

/** The core group is the empty string. */
export function splitApiVersion(apiVersion: string): { group: string; version: string } {
  const slash = apiVersion.indexOf("/");
  return { group: slash < 0 ? "" : apiVersion.slice(0, slash), version: apiVersion.slice(slash + 1) };
}

/** Names an object in a message: `StorageAccount shop/assets`. */
export function describe({ kind, metadata }: Pick<KubeObject, "kind" | "metadata">): string {
  return `${kind} ${metadata.namespace ? `${metadata.namespace}/` : ""}${metadata.name}`;
}

export function conditionOf(object: Pick<KubeObject, "status">, type = "Ready"): Condition | undefined {
  const conditions = object.status?.conditions;
  if (!Array.isArray(conditions)) return undefined;
  return conditions.find((condition) => isObject(condition) && condition.type === type) as Condition | undefined;
}

/** Ready, for the spec as it is now, and not on its way out. */
export function isReady(object: Pick<KubeObject, "metadata" | "status">): boolean {
  const ready = conditionOf(object);
  if (ready?.status !== "True" || object.metadata.deletionTimestamp) return false;
  const generation = object.metadata.generation ?? 0;
  return (ready.observedGeneration ?? generation) >= generation;
}

/** The reasons of an Azure object that waits for another object. */
export const WAITS = ["ReferenceNotFound", "SecretNotFound", "ConfigMapNotFound"];
