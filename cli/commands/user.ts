import { text } from "node:stream/consumers";
import { InputError } from "../../shared/domain/input-error.ts";
import type { User } from "../../shared/domain/review.ts";
import type { Config } from "../../shared/policy/config.ts";
import { pagesUrl } from "../../shared/runtime/pages-url.ts";
import { accountFor, loginOf, newToken } from "../../workers/console/logins.ts";
import { dataFolder } from "../data-folder.ts";
import { printList } from "../output/lists.ts";
import { withStore } from "../with-store.ts";

const noSuchUser = (): InputError =>
  new InputError("invalid_request", "There is no login of that name. `draftgate user list` shows them.");

function storeOf(config: Config): string {
  const { REDIS_URL } = config.environment;
  if (!REDIS_URL) return `the private Redis in ${dataFolder(config)}, since REDIS_URL is not set`;
  return `the Redis at ${URL.parse(REDIS_URL)?.host || "REDIS_URL"}`;
}

/** `add` refuses a name that is taken, and `reset` one that is not. Resetting ends the user's sessions. */
export async function saveUser(
  mode: "add" | "reset",
  name: string,
  options: { role?: User["role"]; passwordStdin?: boolean },
): Promise<void> {
  const password = options.passwordStdin ? (await text(process.stdin)).replace(/\r?\n$/, "") : newToken().slice(0, 20);
  await withStore(async ({ users, heartbeats }, config) => {
    const earlier = await users.get(loginOf(name));
    if (mode === "add" && earlier)
      throw new InputError(
        "invalid_request",
        "That login exists. `draftgate user reset` gives it a new password or role.",
      );
    if (mode === "reset" && !earlier) throw noSuchUser();
    const account = await accountFor({ name, role: options.role ?? earlier?.role ?? "reviewer" }, password);
    await users.put(account);
    const isServed = (await heartbeats.members()).some(({ roles }) => roles.includes("gateway"));
    console.log(`${account.name} is saved as a ${account.role} in ${storeOf(config)}.`);
    console.log(
      isServed
        ? `They can sign in at ${await pagesUrl(config, heartbeats)}`
        : "No gateway is running on that store. If yours runs with another REDIS_URL or DRAFTGATE_PREFIX, it does not know this login: set the same here, and run this again.",
    );
    if (!options.passwordStdin) console.log(`Password, shown only now: ${password}`);
  });
}

export const listUsers = (): Promise<void> =>
  withStore(async ({ users }) => {
    printList(
      ["name", "role"],
      (await users.list()).map(({ name, role }) => [name, role]),
    );
  });

export const removeUser = (name: string): Promise<void> =>
  withStore(async ({ users }) => {
    if (!(await users.remove(loginOf(name)))) throw noSuchUser();
    console.log(`${loginOf(name)} is removed, and signed out.`);
  });
