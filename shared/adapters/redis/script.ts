import { DAY_MS } from "../../basics/time.ts";
import { StoreUnavailable } from "../../domain/ports/records.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";

export const orUnavailable = <T>(command: Promise<T>): Promise<T> =>
  command.catch((error) => {
    throw new StoreUnavailable(error);
  });

/**
 * A script reads both by name, from the tables `args` and `texts`. One that is undefined is nil. Users' text goes in
 * `texts`, which is never parsed, because Redis's JSON parser refuses some strings.
 */
export type Script<T> = (args?: object, texts?: Record<string, string | undefined>) => Promise<T>;

/** Every key starts with `prefix`, which holds the hash tag, so a script may name any of them. */
const PREAMBLE = `
local prefix, args, texts = KEYS[1], cjson.decode(ARGV[1]), {}
for i = 2, #ARGV, 2 do texts[ARGV[i]] = ARGV[i + 1] end
local function record(id) return prefix .. 'record:' .. id end
local function audit(id) return prefix .. 'audit:' .. id end
`;

/**
 * Starts a script that must run in a full Redis, so that accepted work still ends. Redis lets a script go on past
 * maxmemory once it has made a write that needs no memory (see "Execution under low memory conditions" in its manual).
 */
export const EVEN_WHEN_FULL = `redis.call('DEL', prefix)`;

/** Gives a maker of scripts. Each also gets `args.now`, and the retention as `args.texts_ms`, `args.labelled_ms` and `args.audit_ms`. */
export function scriptsOn({ store, prefix }: Connections, config: Config): <T>(name: string, lua: string) => Script<T> {
  const { texts, labelled, audit } = config.policy.retention_days;
  const atLeastTexts = (days: number): number => Math.ceil(Math.max(days, texts) * DAY_MS);
  const retention = `args.texts_ms, args.labelled_ms, args.audit_ms = ${[0, labelled, audit].map(atLeastTexts).join(", ")}\n`;
  return (name, lua) => {
    store.defineCommand(`draftgate_${name}`, { lua: PREAMBLE + retention + lua, numberOfKeys: 1 });
    const command = Reflect.get(store, `draftgate_${name}`).bind(store);
    return (args, texts = {}) =>
      orUnavailable(
        command(
          `${prefix}:`,
          JSON.stringify({ now: Date.now(), ...args }),
          ...Object.entries(texts).flatMap(([key, text]) => (text === undefined ? [] : [key, text])),
        ),
      );
  };
}

/** A hash as Redis gives it from a script: names and values in turn. */
export const fieldsOf = (flat: string[]): Record<string, string> =>
  Object.fromEntries(flat.flatMap((name, i) => (i % 2 === 0 ? [[name, flat[i + 1] as string]] : [])));

export const fromJson = <T>(json: string | null | undefined): T | undefined => (json ? JSON.parse(json) : undefined);

/** Each value as JSON, for a script's `texts`. */
export const asJson = (values: Record<string, unknown>): Record<string, string | undefined> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, JSON.stringify(value)]));
