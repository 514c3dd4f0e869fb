import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { hashOf } from "../../shared/basics/hash.ts";
import { HOUR_MS } from "../../shared/basics/time.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import type { Counters } from "../../shared/domain/ports/counters.ts";
import type { Account, Users } from "../../shared/domain/ports/users.ts";
import { Refusal } from "../../shared/domain/refusal.ts";
import type { User } from "../../shared/domain/review.ts";

export const SESSION_MS = 12 * HOUR_MS;
const SHORTEST_PASSWORD = 10;
const THROTTLE_MS = 15 * 60_000;
/** Tries in one window. The wider limits are higher, so that one stranger cannot lock a person or an office out. */
const MOST_TRIES = { pair: 5, name: 50, address: 100 };
/** One of OWASP's settings for scrypt: 32 MB for each try. */
const COST = { N: 2 ** 15, r: 8, p: 3 };

export const newToken = (): string => randomBytes(32).toString("base64url");

export const loginOf = (name: string): string => name.trim().toLowerCase().normalize();

function derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize(), salt, 32, { ...cost, maxmem: 256 * cost.N * cost.r }, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );
}

/** Throws an InputError for a bad name or a short password. */
export async function accountFor({ name, role }: User, password: string): Promise<Account> {
  if (!/^[\p{L}\d][\p{L}\d._@+-]{0,99}$/u.test(loginOf(name)))
    throw new InputError(
      "invalid_request",
      "A name may hold only letters, digits and . _ @ + -, such as anna or anna@example.com.",
    );
  if (password.length < SHORTEST_PASSWORD)
    throw new InputError("invalid_request", `A password needs at least ${SHORTEST_PASSWORD} characters.`);
  const salt = newToken();
  const key = (await derive(password, salt, COST)).toString("base64url");
  return {
    format: 1,
    name: loginOf(name),
    role,
    password_hash: ["scrypt", COST.N, COST.r, COST.p, salt, key].join("$"),
  };
}

/** Takes as long for a name that has no account. */
async function isPasswordOf(account: Account | undefined, password: string): Promise<boolean> {
  const [, N = COST.N, r = COST.r, p = COST.p, salt = "", key] = account?.password_hash.split("$") ?? [];
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, "base64url"));
}

/** Gives a new session, or throws a Refusal. */
export type SignIn = (name: string, password: string, ip: string) => Promise<User & { token: string }>;

export function createSignIn(users: Users, tries: Counters): SignIn {
  return async (given, password, ip) => {
    const name = loginOf(given);
    const account = await users.get(name);
    // Tries are counted for one password, so a new password ends a lockout.
    const target = [name, account?.password_hash];
    const limits = [
      [hashOf([target, ip]), MOST_TRIES.pair],
      [hashOf([target, null]), MOST_TRIES.name],
      [hashOf([null, ip]), MOST_TRIES.address],
    ] as const;
    const window = Math.floor(Date.now() / THROTTLE_MS);
    const count = (key: string, amount: number): Promise<number> => tries.add(`${key}:${window}`, amount, THROTTLE_MS);
    // A try is counted before it is judged, so that many at once gain nothing.
    for (const [key, most] of limits)
      if ((await count(key, 1)) > most)
        throw new Refusal(429, "too_many_tries", "Too many wrong passwords. Try again in 15 minutes.");
    if (!(await isPasswordOf(account, password)) || !account)
      throw new Refusal(401, "wrong_password", "The name or the password is wrong.");
    await Promise.all(limits.map(([key]) => count(key, -1)));
    const token = newToken();
    await users.openSession(token, account, SESSION_MS);
    return { token, name: account.name, role: account.role };
  };
}
