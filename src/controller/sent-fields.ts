import { inDoubt } from "../resource/diff/baseline.ts";
import { type Declared, leavesOf } from "../resource/diff/leaves.ts";
import type { Pass } from "./pass.ts";

/** A crash can lose status's record of a create. The claim names its fields, so that one removed since is still cleared. */

// All of an object's annotations share 256 KiB.
const LONGEST_LIST = 32_000;

/** What a create sends, and what an earlier try may have. */
export function fieldsForClaim({ state }: Pass, sent: string[]): string[] | undefined {
  const earlier = state.settled ? [] : Object.keys({ ...state.baseline, ...state.unconfirmed?.fields });
  const fields = [...new Set([...sent, ...earlier])];
  return JSON.stringify(fields).length <= LONGEST_LIST ? fields : undefined;
}

export function recallDroppedFields({ state, entry: { claim } }: Pass, declared: Declared): void {
  if (state.settled || !claim?.sealed || !claim.fields) return;
  const recorded = Object.keys({ ...state.baseline, ...state.unconfirmed?.fields });
  const known = new Set([...recorded, ...leavesOf(declared).map(({ key }) => key)]);
  const dropped = claim.fields.filter((key) => !known.has(key));
  if (dropped.length > 0) state.baseline = inDoubt(state.baseline, dropped);
}
