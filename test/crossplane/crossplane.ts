import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseManifests } from "../../src/manifests/manifest.ts";
import { run, startProcess, until } from "../support/process.ts";
import { tool } from "../support/tools.ts";

const NAMESPACE = "crossplane-system";
export const objectsIn = (text) => parseManifests(text, "-").manifests.map(({ object }) => object);

/** Starts Crossplane's core and RBAC manager as its Helm chart would: each with its own ServiceAccount and roles. */
export async function startCrossplane(plane) {
  const { CROSSPLANE_CORE: core, CROSSPLANE_SOURCE: source } = process.env;
  const { kube, dir } = plane;
  await kube.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: NAMESPACE } });
  const chart = await run(tool("helm"), ["template", "-n", NAMESPACE, join(source, "cluster/charts/crossplane")]);
  for (const object of objectsIn(chart).filter(({ kind }) => /Role|ServiceAccount/.test(kind)))
    await kube.apply(object);

  const secrets = { TLS_CA_SECRET_NAME: "crossplane-root-ca", TLS_CLIENT_SECRET_NAME: "crossplane-tls-client" };
  const env = { ...secrets, ENABLE_WEBHOOKS: "false", CRDS_PATH: join(source, "cluster/crds") };
  // It can outrun its own CRDs, and an init container would be started again.
  await until(() => run(core, ["core", "init"], { env: { ...env, KUBECONFIG: plane.kubeconfig } }).then(() => true));
  await plane.startControllerManager();

  const certificates = join(dir, "crossplane-client");
  mkdirSync(certificates);
  const { data } = await kube.get({
    apiVersion: "v1",
    kind: "Secret",
    namespace: NAMESPACE,
    name: secrets.TLS_CLIENT_SECRET_NAME,
  });
  for (const [name, value] of Object.entries(data)) writeFileSync(join(certificates, name), atob(value));
  const as = async (account) => ({ ...env, KUBECONFIG: await plane.kubeconfigFor(NAMESPACE, account) });
  // The RBAC manager's metrics port is fixed, so the core moves.
  const flags = [
    "--metrics-port=8090",
    "--health-probe-port=8091",
    `--xpkg-cache-dir=${mkdtempSync(join(dir, "packages-"))}`,
  ];
  const coreEnv = { ...(await as("crossplane")), TLS_CLIENT_CERTS_DIR: certificates };
  const startCore = () => startProcess(core, ["core", "start", ...flags], { env: coreEnv });
  const crossplane = {
    core: startCore(),
    rbac: startProcess(core, ["rbac", "start"], { env: await as("rbac-manager") }),
    metrics: async () => (await fetch("http://127.0.0.1:8090/metrics")).text(),
    async restart() {
      await crossplane.core.stop("SIGKILL");
      crossplane.core = startCore();
    },
    stop: () => Promise.all([crossplane.core.stop("SIGKILL"), crossplane.rbac.stop("SIGKILL")]),
  };
  return crossplane;
}
