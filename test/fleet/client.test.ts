import { execFileSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { createClient, verifyWebhook } from "../../shared/adapters/client/index.ts";
import { webhookFor } from "../../shared/basics/webhook.ts";
import { GOOD, TRIAGE, triage } from "../support/cases.ts";
import { fleetEnv, folderWith, metric, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { never } from "../support/provider.ts";
import { RUDE, signedIn, startReceiver } from "../support/review.ts";
import { sendJson, serve } from "../support/servers.ts";

test("a client submits, waits, sees an approval, and gives feedback that withdraws it", async () => {
  const fleet = await runRoles(fleetEnv());
  const client = createClient({ url: `${fleet.url}/` });
  const { check_id } = await client.submit(RUDE);
  expect(await client.wait(check_id)).toMatchObject({ decision: "edit", safe_to_send: false });
  await (await signedIn(fleet)).act(check_id, { action: "edit", text: GOOD.draft_reply });
  expect(await client.check(RUDE)).toMatchObject({ check_id, replayed: true, approved_text: GOOD.draft_reply });
  await client.feedback(check_id, { qa_decision: "block" });
  expect((await client.wait(check_id)).safe_to_send).toBe(false);
});

test("a client validates, and sees an approval", async () => {
  const fleet = await runRoles(fleetEnv());
  const client = createClient(fleet);
  const { validation_id, safe_to_act } = await client.validate(triage({ ...TRIAGE, intent: "refund_payment" }));
  await (await signedIn(fleet)).act(validation_id, "approve");
  expect([safe_to_act, (await client.waitForValidation(validation_id)).safe_to_act]).toEqual([false, true]);
});

test("a refusal is an error with the gateway's code and cure", async () => {
  const api_key = madeUp("token");
  const { url } = await runRoles(fleetEnv({ DRAFTGATE_API_KEYS: api_key }), { roles: ["gateway"] });
  await expect(createClient({ url }).check(GOOD)).rejects.toMatchObject({ code: "unauthorized", status: 401 });
  const client = createClient({ url, api_key });
  await expect(client.check({})).rejects.toThrow(/^draft_reply is missing/);
  await expect(client.wait("../ping")).rejects.toMatchObject({ code: "not_found" });
});

test("a timeout is an error that names the check, which can be waited for again", async () => {
  const env = fleetEnv();
  const client = createClient(await runRoles(env, { roles: ["gateway"] }));
  const error = await client.check(GOOD, { timeout_ms: 50 }).catch((error) => error);
  expect(error).toMatchObject({ name: "DraftgateError", code: "still_pending" });
  await runRoles(env);
  expect(await client.wait(error.id)).toMatchObject({ decision: "send" });
});

test("a lost answer and a 503 are tried again, and make one check", async () => {
  const fleet = await runRoles(fleetEnv());
  const proxy = await serve(async ({ url, text }, response) => {
    const { body } = await fleet.post(url, text);
    if (proxy.requests.length === 1) response.destroy();
    else sendJson(response, body, proxy.requests.length === 2 ? 503 : 200);
  });
  expect(await createClient(proxy).check(GOOD)).toMatchObject({ decision: "send" });
  expect([proxy.requests.length, await metric(fleet, "draftgate_checks_total")]).toEqual([3, 1]);
});

test("another server's answer, no answer and an abort each reject", async () => {
  const other = await serve((_request, response) => response.end("<h1>Welcome</h1>"));
  await expect(createClient(other).check(GOOD)).rejects.toMatchObject({ code: "bad_response", status: 200 });
  const broken = await serve((_request, response) => response.destroy());
  await expect(createClient({ ...broken, retries: 0 }).check(GOOD)).rejects.toMatchObject({ code: "unreachable" });
  const stop = new AbortController();
  const silent = await serve(() => never(stop.abort("enough")));
  await expect(createClient(silent).check(GOOD, { signal: stop.signal })).rejects.toBe("enough");
});

test("a webhook verifies as it arrived, and not altered, old or under another secret", async () => {
  const receiver = await startReceiver();
  const secret = receiver.env.DRAFTGATE_WEBHOOK_SECRET;
  const { check_id } = await (await runRoles(fleetEnv(receiver.env))).check({ ...RUDE, callback_url: receiver.url });
  await receiver.events(1);
  const [{ text, headers }] = receiver.requests;
  const event = { type: "check.verdict", check_id, delivery_id: headers["webhook-id"] };
  expect(verifyWebhook(text, headers, secret)).toMatchObject(event);
  expect(verifyWebhook(Buffer.from(text), new Headers(headers), secret)).toMatchObject(event);

  const old = {
    ...headers,
    "webhook-timestamp": "1000",
    "webhook-signature": webhookFor(secret).sign(event.delivery_id, new Date(1_000_000), text),
  };
  for (const given of [
    [text.replace('"safe_to_send":false', '"safe_to_send":true'), headers, secret],
    [text, old, secret],
    [text, {}, secret],
    [text, headers, "another secret"],
  ])
    expect(() => verifyWebhook(...given)).toThrow(expect.objectContaining({ code: "invalid_signature" }));
  expect(() => verifyWebhook(JSON.parse(text), headers, secret)).toThrow(/already parsed/);
  expect(() => verifyWebhook(text, headers, undefined)).toThrow(/secret is empty/);
});

test("draftgate/client loads with no package installed but standardwebhooks", () => {
  const cwd = folderWith();
  for (const part of ["package.json", "dist/shared"])
    cpSync(part, join(cwd, "node_modules/draftgate", part), { recursive: true });
  symlinkSync(resolve("node_modules/standardwebhooks"), join(cwd, "node_modules/standardwebhooks"));
  const code = 'import("draftgate/client").then((client) => console.log(Object.keys(client).join()))';
  expect(execFileSync(process.execPath, ["--eval", code], { cwd, env: {}, encoding: "utf8" })).toBe(
    "DraftgateError,createClient,verifyWebhook\n",
  );
});
