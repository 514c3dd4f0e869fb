import { DAY_MS } from "../../basics/time.ts";
import { StoreUnavailable } from "../../domain/ports/records.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";

export const orUnavailable = <T>(command: Promise<T>): Promise<T> =>
  command.catch((error) => {
    throw new StoreUnavailable(error);
  });

/** A script reads `terms` as the table `a`, and `texts` as ARGV[2] and on. Users' text never goes in `terms`: Redis's JSON parser refuses some strings. */
export type Script<T> = (terms?: object, ...texts: string[]) => Promise<T>;

/** Every key starts with P, which holds the hash tag, so a script may name any of them. */
const PREAMBLE = `
local P, a = KEYS[1], cjson.decode(ARGV[1])
local function record(id) return P .. 'record:' .. id end
local function audit(id) return P .. 'audit:' .. id end
`;

/**
 * Starts a script that must run in a full Redis, so that accepted work still ends. Redis lets a script go on past
 * maxmemory once it has made a write that needs no memory (see "Execution under low memory conditions" in its manual).
 */
export const EVEN_WHEN_FULL = `redis.call('DEL', P)`;

/** Gives a maker of scripts. Each also gets `a.now`, and the retention as `a.texts_ms`, `a.labelled_ms` and `a.audit_ms`. */
export function scriptsOn({ store, prefix }: Connections, config: Config): <T>(name: string, lua: string) => Script<T> {
  const { texts, labelled, audit } = config.policy.retention_days;
  const atLeastTexts = (days: number): number => Math.ceil(Math.max(days, texts) * DAY_MS);
  const retention = `a.texts_ms, a.labelled_ms, a.audit_ms = ${[0, labelled, audit].map(atLeastTexts).join(", ")}\n`;
  return (name, lua) => {
    store.defineCommand(`draftgate_${name}`, { lua: PREAMBLE + retention + lua, numberOfKeys: 1 });
    const command = Reflect.get(store, `draftgate_${name}`).bind(store);
    return (terms, ...rest) =>
      orUnavailable(command(`${prefix}:`, JSON.stringify({ now: Date.now(), ...terms }), ...rest));
  };
}

/** A hash as Redis gives it from a script: names and values in turn. */
export const fieldsOf = (flat: string[]): Record<string, string> =>
  Object.fromEntries(flat.flatMap((name, i) => (i % 2 === 0 ? [[name, flat[i + 1] as string]] : [])));

export const fromJson = <T>(json: string | null | undefined): T | undefined => (json ? JSON.parse(json) : undefined);
