import { IN_CHANGE_FEED } from "./behaviour/change-feed.ts";
import { COMPUTE } from "./behaviour/compute.ts";
import { CONTAINERS } from "./behaviour/containers.ts";
import { DATABASES } from "./behaviour/databases.ts";
import { GOVERNANCE } from "./behaviour/governance.ts";
import { INTEGRATION } from "./behaviour/integration.ts";
import { MONITOR } from "./behaviour/monitor.ts";
import { NETWORK } from "./behaviour/network.ts";
import { holdsNoData } from "./behaviour/no-data.ts";
import { OUTSIDE_ARM } from "./behaviour/outside-arm.ts";
import { SQL } from "./behaviour/sql.ts";
import { STORAGE } from "./behaviour/storage.ts";
import type { Behaviour, Rows } from "./behaviour-types.ts";
import type { KindVersion } from "./types.ts";

/**
 * A `patch` row lists what the type's update model in Azure's SDK takes, less what is known to be refused or ignored.
 * A PATCH carries each listed path whole, so a row goes deeper where the rest of an object must not be sent.
 */
export const ROWS: Rows = {
  ...COMPUTE,
  ...CONTAINERS,
  ...DATABASES,
  ...GOVERNANCE,
  ...INTEGRATION,
  ...MONITOR,
  ...NETWORK,
  ...SQL,
  ...STORAGE,
};

const rows = new Map(Object.entries({ ...ROWS, ...OUTSIDE_ARM }).map(([type, row]) => [type.toLowerCase(), row]));
const known = new Map<string, Behaviour>();
// Types also come from ids that users write.
const MOST_KNOWN = 10_000;

/** How an ARM type, or the `<group>/<kind>` of a kind outside ARM, in any letter case, departs from the general rules. */
export function behaviourOf(armType: string): Behaviour {
  const type = armType.toLowerCase();
  let behaviour = known.get(type);
  if (!behaviour) {
    behaviour = { ...rows.get(type) };
    if (holdsNoData(type)) behaviour.holdsNoData = true;
    if (IN_CHANGE_FEED.has(type)) behaviour.changeFeed = true;
    if (known.size < MOST_KNOWN) known.set(type, behaviour);
  }
  return behaviour;
}

/** A kind outside ARM has its rows under its group and name. */
export function behaviourOfKind({ armType, group, kind }: KindVersion): Behaviour {
  return behaviourOf(armType ?? `${group}/${kind}`);
}
