import { mapValues } from "../support/function-client.ts";

/** What function-kro needs before it renders anything: a schema for every kind. */

/** The least schema that all of these values fit. An expression stands for a value of any type. */
function schemaFitting(...values) {
  const known = values.filter((value) => value != null && !/^\$\{.*\}$/s.test(String(value)));
  const [first] = known;
  if (first === undefined) return { "x-kubernetes-preserve-unknown-fields": true };
  if (Array.isArray(first)) return { type: "array", items: schemaFitting(...known.flat()) };
  if (typeof first !== "object") return { type: typeof first === "number" ? "integer" : typeof first };
  const members = Object.assign({}, ...known);
  return {
    type: "object",
    properties: mapValues(members, (_, name) => schemaFitting(...known.map((value) => value[name]))),
  };
}

const text = { type: "string" };
const texts = { type: "object", additionalProperties: text };
const HEAD = {
  apiVersion: text,
  kind: text,
  metadata: { type: "object", properties: { name: text, namespace: text, labels: texts, annotations: texts } },
};

/** Answers a response's schema requirements from sample objects, or from an XRD's schema for its kind. */
export function answerSchemas({ schemas }, samples, declared = {}) {
  return mapValues(schemas, ({ apiVersion, kind }) => {
    const alike = samples.filter((sample) => sample.apiVersion === apiVersion && sample.kind === kind);
    const schema = declared[kind] ?? schemaFitting(...alike);
    return { ...schema, properties: { ...schema.properties, ...HEAD } };
  });
}
