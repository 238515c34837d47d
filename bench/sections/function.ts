import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

const SIZES = [5, 50, 500];
const BUILT_PEERS = ["function-kro", "function-patch-and-transform", "function-go-templating"];
const PEERS = ["function-sdk-typescript", ...BUILT_PEERS];

async function measure(options) {
  const script = [
    process.execPath,
    "--import=tsx",
    join(import.meta.dirname, "../function/measure.ts"),
    JSON.stringify(options),
  ];
  // The Go functions serve metrics on every interface, so they get a network that has only loopback.
  const isolated = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...script];
  const [command, ...args] = BUILT_PEERS.some((name) => options.peers[name]) ? isolated : script;
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "inherit"] });
  const [output, [code]] = await Promise.all([child.stdout.toArray(), once(child, "close")]);
  if (code !== 0) throw new Error("the measurement stopped");
  return JSON.parse(Buffer.concat(output).toString());
}

/** One reconcile of a settled composite, over gRPC with mutual TLS. */
export default async function composition({ peers, quick }) {
  const figures = await measure({ peers, quick, sizes: SIZES });
  const absent = PEERS.filter((name) => !figures[name]);

  function rowsFor(size) {
    const of = (name, measure) => figures[name]?.[size][measure] ?? null;
    const peer = (name, measure = "cpu") => ({ name, value: of(name, measure) });
    const row = (what, measure, other, atMostTimesPeer, who = "lazuli") => {
      return {
        name: `function, ${size} resources: ${what}`,
        value: of(who, measure),
        unit: "ms",
        peer: other,
        atMostTimesPeer,
      };
    };
    const fastest = (measure) =>
      absent.length > 0
        ? { name: `the fastest peer (${absent.join(", ")})`, value: null }
        : PEERS.map((name) => peer(name, measure)).sort((a, b) => a.value - b.value)[0];
    const kilobytes = Math.round(of("lazuli", "requestBytes") / 1024);
    return [
      row("CPU against function-kro", "cpu", peer("function-kro"), 0.1),
      row("CPU against the fastest peer", "cpu", fastest("cpu"), 0.5),
      row("p99 against the fastest peer", "p99", fastest("p99"), 0.5),
      row("p99 against receiving", "p99", peer("receive-only", "p99")),
      { ...row("CPU against receiving", "cpu", peer("receive-only"), 4), note: `${kilobytes} KB a request` },
      row("the same with no forEach", "cpu", peer("receive-only, written out"), 4, "lazuli, written out"),
      ...PEERS.filter((name) => figures[name] && name !== "function-kro").map((name) =>
        row(`CPU against ${name}`, "cpu", peer(name)),
      ),
    ];
  }

  const { idleMb, [SIZES.at(-1)]: largest } = figures.lazuli;
  return [
    ...SIZES.flatMap(rowsFor),
    { name: "function: idle memory, with a graph compiled", value: idleMb, unit: "MB", atMost: 90 },
    { name: `function: peak memory, up to ${SIZES.at(-1)} resources`, value: largest.peakMb, unit: "MB" },
  ];
}
