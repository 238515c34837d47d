import { join } from "node:path";
import { loadCatalog } from "../../src/catalog/catalog.ts";
import { systemClock } from "../../src/core/clock.ts";
import { serveSimulator, settingsFor } from "../../src/simulator/server.ts";
import { createSimulator } from "../../src/simulator/simulator.ts";
import { startControlPlane } from "../support/control-plane.ts";
import { run, startProcess } from "../support/process.ts";
import { tool } from "../support/tools.ts";
import { startKubelet } from "./kubelet.ts";

export const REGISTRY = "127.0.0.1:5000/acme";
export const ROOT = join(import.meta.dirname, "../..");
export const catalog = loadCatalog();
export const lazuli = (...args) => run(process.execPath, [join(ROOT, "dist/cli/main.js"), ...args]);

/**
 * An empty cluster that can run our images, a registry, and a simulated Azure. With `redirected`, every container is
 * given the simulator's endpoints, so that settings which name no cloud reach it.
 */
export async function startStage({ trusted = [], redirected = false } = {}) {
  const plane = await startControlPlane();
  const registry = startProcess(tool("crane"), [
    "registry",
    "serve",
    "--address",
    "127.0.0.1:5000",
    "--disk",
    plane.dir,
  ]);
  await registry.waitUntil(() => fetch("http://127.0.0.1:5000/v2/"));
  const options = { catalog, clock: systemClock, latency: 0, databaseHost: "localhost" };
  const simulator = createSimulator(options);
  const served = await serveSimulator(simulator);
  const { AZURE_CLIENT_SECRET, ...settings } = settingsFor(served);
  const endpoints = Object.entries(settings).filter(([name]) => redirected && !name.endsWith("_ID"));
  const trust = {
    env: { ...Object.fromEntries(endpoints), NODE_EXTRA_CA_CERTS: "/trust/ca.crt" },
    volumes: { "/trust": { "ca.crt": [served.ca, ...trusted].join("\n") } },
  };
  const kubelet = startKubelet(plane, REGISTRY, trust);

  return {
    ...plane,
    simulator,
    kubelet,
    /** For operations that start from now on. At 1 they take as long as in Azure. */
    setLatency: (latency) => Object.assign(options, { latency }),
    settings,
    /** Runs `lazuli package` and pushes the three images. */
    async publish(tag, ...flags) {
      const places = ["--runtime", process.env.RUNTIME_IMAGE, "--registry", REGISTRY, "--out", join(plane.dir, tag)];
      const written = JSON.parse(await lazuli("package", ...places, "--tag", tag, "-o", "json", ...flags));
      for (const { path, image } of written.packages) await run(tool("crane"), ["push", path, image]);
      return written;
    },
    async stop() {
      await kubelet.stop();
      await Promise.all([registry.stop("SIGKILL"), served.close()]);
      await plane.stop();
    },
  };
}
