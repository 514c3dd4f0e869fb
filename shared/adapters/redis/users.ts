import { hashOf } from "../../basics/hash.ts";
import type { Account, Users } from "../../domain/ports/users.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { asJson, EVEN_WHEN_FULL, fromJson, orUnavailable, scriptsOn } from "./script.ts";

/** Stores `texts.session` under `texts.key` for `args.ttl_ms`. A lead must be able to sign in and stop auto-send while Redis is full. */
const OPEN_SESSION = `${EVEN_WHEN_FULL}
redis.call('SET', texts.key, texts.session, 'PX', args.ttl_ms)`;

/** Stores `texts.account` as `texts.name` if nobody has a login. Gives 1 if it did. */
const PUT_FIRST = `
if redis.call('EXISTS', prefix .. 'users') == 1 then return 0 end
return redis.call('HSET', prefix .. 'users', texts.name, texts.account)`;

export function createUsers(connections: Connections, config: Config): Users {
  const { store, prefix } = connections;
  const openSession = scriptsOn(connections, config)<void>("openSession", OPEN_SESSION);
  const putFirst = scriptsOn(connections, config)<number>("putFirstUser", PUT_FIRST);
  const users = `${prefix}:users`;
  // Only a token's hash is stored, so a copy of Redis lets nobody in.
  const session = (token: string): string => `${prefix}:session:${hashOf(token)}`;
  const get: Users["get"] = async (name) => fromJson(await orUnavailable(store.hget(users, name)));

  return {
    get,
    list: async () =>
      (await orUnavailable(store.hvals(users)))
        .map((json): Account => JSON.parse(json))
        .map(({ name, role }) => ({ name, role }))
        .sort((a, b) => a.name.localeCompare(b.name)),
    async put(account) {
      await orUnavailable(store.hset(users, account.name, JSON.stringify(account)));
    },
    putFirst: async (account) => (await putFirst({}, { name: account.name, ...asJson({ account }) })) === 1,
    remove: async (name) => (await orUnavailable(store.hdel(users, name))) > 0,
    openSession: (token, { name, password_hash }, ttl_ms) =>
      openSession({ ttl_ms }, { key: session(token), session: JSON.stringify({ name, stamp: hashOf(password_hash) }) }),
    async userOf(token) {
      const opened = fromJson<{ name: string; stamp: string }>(await orUnavailable(store.get(session(token))));
      const account = opened && (await get(opened.name));
      return account && hashOf(account.password_hash) === opened.stamp
        ? { name: account.name, role: account.role }
        : undefined;
    },
    async closeSession(token) {
      await orUnavailable(store.del(session(token)));
    },
  };
}
