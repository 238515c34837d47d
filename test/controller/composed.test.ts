import { describe, expect, test } from "vitest";
import { conditionOf } from "../../src/core/object.ts";
import { refTo } from "../../src/kube/types.ts";
import { hasControlPlane } from "../support/control-plane.ts";
import { account, group, MINUTE, NETWORK_ID, network, settled, subnet } from "../support/estate.ts";
import { startInstallation } from "../support/installation.ts";
import { until } from "../support/process.ts";

/** Objects that a composite controls, where each write counts against Crossplane's circuit breaker. */

const COMPOSITE = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "composite", namespace: "default" } };

async function composerIn(kube) {
  const { apiVersion, kind, metadata } = await kube.create(COMPOSITE);
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }];
  return (object) => ({ ...object, metadata: { ...object.metadata, ownerReferences } });
}

async function scene() {
  const box = await settled([group()]);
  return { box, composed: await composerIn(box.kube) };
}

function reasonsOf(box, { apiVersion, kind }) {
  const reasons = new Set();
  box.kube.watch({ apiVersion, kind }, { changed: (each) => reasons.add(conditionOf(each)?.reason), deleted() {} });
  return reasons;
}

test("quick work and waits for siblings are not written, and siblings still take turns", async () => {
  const { box, composed } = await scene();
  const reasons = [reasonsOf(box, network()), reasonsOf(box, subnet())];
  const objects = [network(), subnet(), subnet("data", { addressPrefix: "10.0.2.0/24" })];
  expect(await box.run(...objects.map(composed))).toBe(true);
  expect(reasons.map((each) => [...each])).toEqual(Array(2).fill([undefined, "Succeeded"]));
  expect(box.writes().map(({ status }) => status)).toEqual([201, 201, 201]);
});

test("what outlasts half a minute is written", async () => {
  const { box, composed } = await scene();
  box.simulator.hold();
  await box.apply([network(), subnet()].map(composed));
  await box.wait(MINUTE);
  expect(box.stored(network()).status.operationId).toBeTypeOf("string");
  expect([box.ready(network()).reason, box.ready(subnet()).message]).toEqual(["Reconciling", "Owner hub is not Ready"]);
});

test("an operation on a kind that holds data, an error and a wait for an outsider are written soon", async () => {
  const { box, composed } = await scene();
  box.simulator.hold();
  box.simulator.inject({ kind: "error", status: 400, when: ({ path }) => path.endsWith("/refused") });
  await box.apply([network(), ...[account(), network("refused"), subnet()].map(composed)]);
  await box.wait(4000);
  expect(box.stored(account()).status.operationId).toBeTypeOf("string");
  expect([box.ready(network("refused")).reason, box.ready(subnet()).reason]).toEqual([
    "AzureError",
    "ReferenceNotFound",
  ]);
});

test("an error does not outstay the edit that mends it", async () => {
  const { box, composed } = await scene();
  box.simulator.inject({ kind: "error", status: 400, when: ({ body }) => body?.tags?.bad !== undefined });
  await box.run(composed(network("hub", { tags: { bad: "yes" } })));
  box.simulator.hold();
  await box.apply([composed(network())]);
  await box.wait(1000);
  expect(box.ready(network()).reason).toBe("Reconciling");
});

test("a crash during an operation that was never saved repeats no write", async () => {
  const { box, composed } = await scene();
  const release = box.simulator.hold();
  await box.apply([network(), subnet()].map(composed));
  await box.wait(2000);
  expect([box.written(), box.stored(network()).status?.operationId]).toEqual([["PUT hub"], undefined]);
  box.restartController();
  await box.wait(2000);
  release();
  expect([await box.settle(), box.written()]).toEqual([true, ["PUT hub", "PUT apps"]]);
});

test("a field that leaves the spec after such a crash is cleared all the same", async () => {
  const { box, composed } = await scene();
  const release = box.simulator.hold();
  await box.apply([composed(network("hub", { tags: { kept: "yes", dropped: "yes" } }))]);
  await box.wait(2000);
  box.killController();
  await box.apply([composed(network("hub", { tags: { kept: "yes" } }))]);
  release();
  box.restartController();
  expect([await box.settle(), box.simulator.get(NETWORK_ID).tags]).toEqual([true, { kept: "yes" }]);
});

test.each([
  ["another shard", { labels: { shard: "other" } }],
  ["another installation", { annotations: { "serviceoperator.azure.com/operator-namespace": "elsewhere" } }],
])("an unsaved operation holds nobody up once its object has moved to %s", async (_, metadata) => {
  const box = await settled([group(), network()], { settings: { selects: ({ shard }) => !shard } });
  const composed = await composerIn(box.kube);
  const data = subnet("data", { addressPrefix: "10.0.2.0/24" });
  await box.apply([composed(subnet())]);
  await box.wait(500);
  await box.kube.patch(refTo(subnet()), { metadata });
  await box.run(data);
  expect(box.ready(data).status).toBe("True");
});

describe.skipIf(!hasControlPlane)("on a real API server", () => {
  test("a controller that is told to stop saves the operations that it had kept to itself", async ({
    onTestFinished,
  }) => {
    const real = await startInstallation([group(), network()]);
    onTestFinished(real.stop);
    const controller = await real.startController();
    await real.run(group());
    real.simulator.hold();
    await real.apply((await composerIn(real.kube))(network()));
    await until(() => real.arm().some(({ url }) => url.includes("/operations/")));
    const operationId = async () => (await real.kube.get(refTo(network()))).status.operationId;
    expect(await operationId()).toBeUndefined();
    await controller.stop();
    expect(await operationId()).toBeTypeOf("string");
  });
});
