import { randomBytes } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { expect } from "vitest";
import { accountFor } from "../../workers/console/logins.ts";
import { GOOD } from "./cases.ts";
import { openRedis } from "./fleet.ts";
import { serve } from "./servers.ts";

export const PASSWORD = ["open", "the", "gate", "please"].join(" ");

export const RUDE = {
  ...GOOD,
  draft_reply: "The shop opens at 10 am on Saturdays. It is your own fault that you did not check.",
};

const accounts = new Map();

/** Adds a login, and gives the review API as that user. */
export async function signedIn(fleet, name = "anna", role = "reviewer") {
  if (!accounts.has(name + role)) accounts.set(name + role, await accountFor({ name, role }, PASSWORD));
  await fleet.store.users.put(accounts.get(name + role));
  const token = randomBytes(16).toString("hex");
  await fleet.store.users.openSession(token, accounts.get(name + role), 600_000);
  const send = (method, path, body) =>
    fleet.call(path, {
      method,
      headers: { authorization: `Bearer ${token}`, ...(body && { "content-type": "application/json" }) },
      body: body && JSON.stringify(body),
    });
  return {
    token,
    send,
    act: (id, action) => send("POST", `/v1/reviews/${id}`, typeof action === "string" ? { action } : action),
    list: async (query = "") => (await send("GET", `/v1/reviews?${query}`)).body,
  };
}

/** A webhook receiver, with the environment of a fleet that may call it. */
export async function startReceiver(handle = (_request, response) => response.end()) {
  const secret = ["whsec", randomBytes(24).toString("base64")].join("_");
  const server = await serve(handle);
  return {
    ...server,
    env: { DRAFTGATE_CALLBACK_ORIGINS: server.url, DRAFTGATE_WEBHOOK_SECRET: secret },
    /** Waits for so many requests, and gives their bodies with the signatures verified. */
    async events(count) {
      await expect.poll(() => server.requests.length, { timeout: 30_000 }).toBeGreaterThanOrEqual(count);
      return server.requests.map(({ text, headers }) => new Webhook(secret).verify(text, headers));
    },
  };
}

export const outboxIsEmpty = (fleet) =>
  expect.poll(async () => (await fleet.store.outbox.sizes()).waiting, { timeout: 30_000 }).toBe(0);

export const verdictOf = async (fleet, id) => (await fleet.get(`/v1/checks/${id}`)).body;

/** Lets every session of a fleet run out, as it does after twelve hours. */
export async function expireSessions({ DRAFTGATE_PREFIX }) {
  const redis = openRedis();
  const keys = await redis.keys(`{${DRAFTGATE_PREFIX}}:session:*`);
  expect(keys).not.toEqual([]);
  await Promise.all(keys.map((key) => redis.pexpire(key, 1)));
  await expect.poll(() => redis.exists(keys)).toBe(0);
}
