import { expect, test } from "vitest";
import { ROLES } from "../../shared/domain/topology.ts";
import { GOOD } from "../support/cases.ts";
import { fleetEnv, metric, runCommand, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { never } from "../support/provider.ts";
import { outboxIsEmpty, startReceiver } from "../support/review.ts";
import { sendJson } from "../support/servers.ts";

const checks = (fleet, count) =>
  Promise.all(Array.from({ length: count }, (_, i) => fleet.check({ ...GOOD, ticket_id: `T-${i}` })));

async function chatOf(kind, handle, chat_id = "4711") {
  const chat = await startReceiver(handle);
  const env = fleetEnv({ BOT: madeUp("token") });
  const more = kind === "telegram" && { token_env: "BOT", chat_id };
  const policy = { delivery: { destinations: [{ name: "chat", kind, url: chat.url, ...more }] } };
  return { chat, env, policy, fleet: await runRoles(env, { policy }) };
}

test("a webhook that never answers takes only its own share of the deliveries", async () => {
  const [hung, well] = [await startReceiver(never), await startReceiver()];
  const destinations = Object.entries({ hung, well }).map(([name, { url }]) => ({ name, kind: "webhook", url }));
  const [env, policy] = [fleetEnv(well.env), { delivery: { destinations } }];
  await checks(await runRoles(env, { roles: ROLES.filter((role) => role !== "delivery"), policy }), 100);
  const fleet = await runRoles(env, { roles: ["delivery"], policy });
  await well.events(100);
  expect(await metric(fleet, "draftgate_delivery_attempts_total", '"retried"')).toBe(0);
  await expect.poll(() => hung.requests.length).toBe(64);
  await hung.close();
});

test.each([
  ["slack", "", 1000],
  ["telegram", "-100200300", 3000],
])("%s gets no more than its rate allows from all replicas, and every notice once", async (kind, chat_id, gap_ms) => {
  const arrivals = [];
  const { fleet, env, policy } = await chatOf(
    kind,
    (_, response) => response.end(String(arrivals.push(Date.now()))),
    chat_id,
  );
  await runRoles(env, { roles: ["delivery"], policy });
  const start = Date.now();
  await checks(fleet, 3);
  await outboxIsEmpty(fleet);
  expect(arrivals).toHaveLength(3);
  expect(arrivals[2] - start).toBeGreaterThanOrEqual(2 * gap_ms);
});

const telegram = (error_code, description, parameters) => (_, response) =>
  sendJson(response, { ok: false, error_code, description, parameters }, error_code);

test.each([
  ["telegram", telegram(400, "Bad Request: chat not found"), "chat not found"],
  ["telegram", telegram(403, "Forbidden: bot was kicked from the supergroup chat"), "bot was kicked"],
  ["telegram", telegram(400, "Bad Request: upgraded", { migrate_to_chat_id: -1009001 }), "set chat_id to -1009001"],
  ["slack", (_, response) => response.writeHead(404).end("channel_not_found"), "channel_not_found"],
])("a lasting error of %s ends its delivery at once, and is named (%#)", async (kind, handle, cause) => {
  const { fleet, chat, env } = await chatOf(kind, handle);
  await checks(fleet, 1);
  await outboxIsEmpty(fleet);
  expect(chat.requests).toHaveLength(1);
  expect((await runCommand(["deliveries", "list"], { env })).stdout).toContain(cause);
});

test("a proxy's page in place of the chat's answer is tried again, and is not shown", async () => {
  const { fleet } = await chatOf("telegram", ({ url }, response) => response.writeHead(403).end(`<p>No ${url}</p>`));
  await checks(fleet, 1);
  await expect.poll(() => fleet.store.outbox.failing(10)).toMatchObject([{ failure: "The receiver answered 403." }]);
});
