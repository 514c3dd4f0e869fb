import { expect, inject, test } from "vitest";
import { GOOD, REFUND_PROMISE } from "../support/cases.ts";
import { fleetEnv, folderWith, runCommand, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { outboxIsEmpty, PASSWORD, signedIn, startReceiver } from "../support/review.ts";

test.each([
  ["/v1/checks", { issues: [{ code: "contradicted_claim" }], warnings: [] }],
  ["/v1/validations", { decision: "auto_action" }],
])("the API page's example for %s works as it is", async (path, answer) => {
  const fleet = await runRoles(fleetEnv());
  const { example } = (await fleet.get("/openapi.json")).body.paths[path].post.requestBody.content["application/json"];
  expect(await fleet.post(path, example)).toMatchObject({ status: 200, body: answer });
});

test.each(["slack", "telegram"])(
  "%s is told of each decision, with a link to where the gateway listens",
  async (kind) => {
    const chat = await startReceiver();
    const more = kind === "telegram" && { token_env: "BOT", chat_id: "4711" };
    const destinations = [{ name: "chat", kind, url: chat.url, events: ["escalated", "reviewed"], ...more }];
    const fleet = await runRoles(fleetEnv({ BOT: madeUp("token") }), { policy: { delivery: { destinations } } });
    const { check_id } = await fleet.check({ ...GOOD, ticket_id: "T-7" });
    const reviewer = await signedIn(fleet);
    for (const action of [{ action: "escalate", team: "legal" }, { action: "approve" }]) {
      await reviewer.act(check_id, action);
      await outboxIsEmpty(fleet);
    }
    const notices = chat.requests.map(({ text }) => JSON.parse(text).text);
    expect(notices).toEqual([expect.stringMatching(/^Escalated · Legal/), expect.stringMatching(/^Approved/)]);
    for (const notice of notices) {
      expect(notice).toContain(`${fleet.url}/review/items/${check_id}`);
      expect(notice).not.toContain("shop");
    }
  },
);

test("a new login names the store that it went to", async () => {
  const add = async (env) => (await runCommand(["user", "add", "anna"], { env })).stdout;
  const DRAFTGATE_DATA = folderWith();
  expect(await add({ DRAFTGATE_DATA, ...inject("redisServerEnv") })).toContain(DRAFTGATE_DATA);
  expect(await add(fleetEnv())).toContain(new URL(inject("redisUrl")).host);
});

test("a new password ends a lockout", async () => {
  const env = fleetEnv();
  const fleet = await runRoles(env);
  await signedIn(fleet);
  const signIn = async (password) => (await fleet.post("/v1/sessions", { name: "anna", password })).status;
  await Promise.all(Array.from({ length: 5 }, () => signIn("wrong")));
  expect(await signIn(PASSWORD)).toBe(429);
  await runCommand(["user", "reset", "anna", "--password-stdin"], { env, input: PASSWORD });
  expect(await signIn(PASSWORD)).toBe(200);
});

test("a sheet labelled only good or bad gets no five-way figures, and no advice to send what is bad", async () => {
  const folder = folderWith({
    "sheet.csv": [
      "customer_message,draft_reply,expected_decision",
      "Thanks!,You are welcome!,good",
      "Thank you,Glad to help.,bad",
      `${REFUND_PROMISE.customer_message},"${REFUND_PROMISE.draft_reply}",bad`,
    ].join("\n"),
  });
  const { stdout } = await runCommand(["eval", `${folder}/sheet.csv`]);
  expect(stdout).toMatch(/^ +good +1 +0.*\n +bad +1 +0/m);
  expect(stdout).not.toMatch(/kappa|scored_by/);
});
