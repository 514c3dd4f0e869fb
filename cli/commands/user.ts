import { text } from "node:stream/consumers";
import { InputError } from "../../shared/domain/input-error.ts";
import type { User } from "../../shared/domain/review.ts";
import { accountFor, loginOf, newToken } from "../../workers/console/logins.ts";
import { withStore } from "../with-store.ts";

const noSuchUser = (): InputError =>
  new InputError("invalid_request", "There is no login of that name. `draftgate user list` shows them.");

/** `add` refuses a name that is taken, and `reset` one that is not. Resetting ends the user's sessions. */
export async function saveUser(
  mode: "add" | "reset",
  name: string,
  options: { role?: User["role"]; passwordStdin?: boolean },
): Promise<void> {
  const password = options.passwordStdin ? (await text(process.stdin)).replace(/\r?\n$/, "") : newToken().slice(0, 20);
  await withStore(async ({ users }) => {
    const earlier = await users.get(loginOf(name));
    if (mode === "add" && earlier)
      throw new InputError(
        "invalid_request",
        "That login exists. `draftgate user reset` gives it a new password or role.",
      );
    if (mode === "reset" && !earlier) throw noSuchUser();
    const account = await accountFor({ name, role: options.role ?? earlier?.role ?? "reviewer" }, password);
    await users.put(account);
    console.log(`${account.name} can sign in at /review as a ${account.role}.`);
    if (!options.passwordStdin) console.log(`Password, shown only now: ${password}`);
  });
}

export const listUsers = (): Promise<void> =>
  withStore(async ({ users }) => {
    for (const { name, role } of await users.list()) console.log(`${name}\t${role}`);
  });

export const removeUser = (name: string): Promise<void> =>
  withStore(async ({ users }) => {
    if (!(await users.remove(loginOf(name)))) throw noSuchUser();
    console.log(`${loginOf(name)} is removed, and signed out.`);
  });
