import { expect, test } from "vitest";
import { GOOD, REFUND_PROMISE, TRIAGE, triage } from "../support/cases.ts";
import { openBrowser } from "../support/desk.ts";
import { fleetEnv, runRoles } from "../support/fleet.ts";
import { answerWith, startProvider } from "../support/provider.ts";
import { RUDE, signedIn, startReceiver } from "../support/review.ts";

const atDesk = await openBrowser();

const hostile = (field) => `${field}"'></textarea></title><script>alert(1)</script><img src=/x onerror=alert(2)>&amp;`;

test("a draft with hostile text in every field goes through an edit and an approval to a verified callback", async () => {
  const receiver = await startReceiver();
  const provider = await startProvider((call) =>
    answerWith(call, {
      faults: [{ kind: "tone", n: 0, reason: hostile("model") }],
      missing_information: [hostile("missing")],
      edits: Object.keys(call.ticket.draft).map((n) => ({
        n: Number(n),
        text: n === "1" ? `Thank you. ${hostile("revision")}?` : "",
      })),
    }),
  );
  const fleet = await runRoles(fleetEnv({ ...receiver.env, ...provider.env }));
  const { check_id } = await fleet.check({
    ticket_id: hostile("ticket"),
    channel: hostile("channel"),
    author: hostile("author"),
    customer_message: `${hostile("message")}\u202e`,
    draft_reply: `\nParking costs $9 a day. ${hostile("draft")}`,
    history: [{ role: "note", text: hostile("history"), at: hostile("at") }],
    customer_context: { [hostile("key")]: hostile("value") },
    retrieved_sources: [
      {
        source_id: hostile("id"),
        title: hostile("title"),
        url: "javascript:alert(3)",
        text: `Parking costs $5 a day. ${hostile("source")}`,
      },
    ],
    actions: [hostile("action")],
    [hostile("unknown")]: 1,
    callback_url: `${receiver.url}/resume`,
    callback_on: "final",
  });
  const { page, go, text } = await atDesk(fleet);
  const isInert = async () =>
    expect(await page.locator('body script, main img, [onerror], [href^="javascript"]').count()).toBe(0);
  expect(await text(".row")).toContain(hostile("ticket"));
  await isInert();
  await go("Enter");
  const shown = await text("main");
  for (const field of "ticket channel author message draft history at key value id title source unknown model missing".split(
    " ",
  ))
    expect(shown).toContain(hostile(field));
  expect(shown).toContain("⟨U+202E⟩");
  expect(await text("mark")).toBe("Parking costs $9 a day.");
  await isInert();

  await page.keyboard.press("e");
  expect(await page.inputValue("[name=text]")).toBe(`\nParking costs $9 a day. ${hostile("draft")}`);
  const refused = `Please send me your password. ${hostile("refused")}`;
  await page.fill("[name=text]", refused);
  await go("Control+Enter");
  expect(await text("[role=alert]")).toContain("Asks for a secret");
  expect(await page.inputValue("[name=text]")).toBe(refused);
  await isInert();
  expect(receiver.requests).toEqual([]);

  const approved_text = `Parking costs $5 a day.\nСпасибо! ${hostile("edit")}`;
  await page.fill("[name=text]", approved_text);
  await page.fill("[name=reason]", hostile("reason"));
  await go("Escape", "a", "Enter");
  expect(await text("[role=alert]")).toContain("You have changed the text");
  await go("Control+Enter");
  expect(await text(".empty")).toBe("Nothing is waiting here.");
  expect(await receiver.events(1)).toMatchObject([
    {
      type: "check.reviewed",
      check_id,
      safe_to_send: true,
      approved_text,
      review: { outcome: "approved", by: "reviewer" },
    },
  ]);

  await page.keyboard.press("/");
  await page.keyboard.insertText(hostile("ticket"));
  await go("Enter");
  await isInert();
  await Promise.all([page.waitForEvent("load"), page.click(".plain a")]);
  expect(await text(".notice")).toContain(hostile("reason"));
  await isInert();
});

test("a routine case takes two keys and leads on to the next, and no single key decides", async () => {
  const fleet = await runRoles(fleetEnv());
  const ids = {};
  for (const ticket_id of "abcde")
    ids[ticket_id] = (await fleet.check({ ...RUDE, ticket_id, draft_reply: `${RUDE.draft_reply}\r\nBye.` })).check_id;
  const { page, go, text } = await atDesk(fleet);
  const outcomeOf = async (ticket) => (await fleet.get(`/v1/checks/${ids[ticket]}`)).body;
  await go("j", "j", "k", "k", "Enter");
  await go("a", "Enter");
  expect(await text("h1")).toMatch(/^b/);
  await page.focus("[name=reason]");
  for (const key of ["a", "Enter", "Escape", "x"]) await page.keyboard.press(key);
  await go("n");
  await go("1");
  expect(await text(".dismissed h3")).toContain("Blames the customer");
  await go("x", "Enter");
  await go("e", "Control+Enter");
  await go("s", "Enter");
  expect(await text("h1")).toMatch(/^b/);
  expect(await Promise.all([..."abcde"].map(async (ticket) => (await outcomeOf(ticket)).review?.outcome))).toEqual([
    "approved",
    undefined,
    "rejected",
    "approved",
    "escalated",
  ]);
  expect(await outcomeOf("d")).toMatchObject({
    approved_text: `${RUDE.draft_reply}\r\nBye.`,
    review: { edited: false },
  });
});

test("a revision is shown as a diff, and can be taken", async () => {
  const provider = await startProvider((call) =>
    answerWith(
      call,
      call.text.includes("own fault")
        ? { faults: [{ kind: "blame", n: 2, reason: "" }], edits: [{ n: 2, text: "" }] }
        : {},
    ),
  );
  const fleet = await runRoles(fleetEnv(provider.env));
  const { check_id } = await fleet.check(RUDE);
  const { go, text } = await atDesk(fleet, { path: `/review/items/${check_id}` });
  expect(await text("del")).toBe(" It is your own fault that you did not check.");
  await go("r", "Enter");
  expect((await fleet.get(`/v1/checks/${check_id}`)).body.approved_text).toBe(GOOD.draft_reply);
});

test("the second reviewer is told who decided, and keeps what they typed", async () => {
  const fleet = await runRoles(fleetEnv());
  const { check_id } = await fleet.check(RUDE);
  const { page, go, text } = await atDesk(fleet, { path: `/review/items/${check_id}` });
  await (await signedIn(fleet, "boris")).act(check_id, "reject");
  await go("e", "Z", "Control+Enter");
  expect(await text("[role=alert]")).toContain("someone else");
  expect(await text("main")).toMatch(/Rejected\. boris.*not saved.*Z/s);
  expect(await page.locator(".actions").count()).toBe(0);
});

test("in Russian on a phone, a lead overrides a block with a reason, approves an action and stops auto-send", async () => {
  const fleet = await runRoles(fleetEnv());
  const { check_id } = await fleet.check(REFUND_PROMISE);
  const { validation_id } = (await fleet.post("/v1/validations", triage({ ...TRIAGE, intent: "refund_payment" }))).body;
  const { page, text, api, press, fits } = await atDesk(fleet, {
    role: "lead",
    locale: "ru-RU",
    viewport: { width: 360, height: 740 },
    path: `/review/items/${check_id}`,
  });
  await fits();
  await press("Снять блокировку");
  expect(await text("[role=alert]")).toContain("укажите причину");
  await page.fill("[name=override_reason]", "Вернули вручную");
  await press("Снять и одобрить");
  expect((await fleet.get(`/v1/checks/${check_id}`)).body).toMatchObject({
    safe_to_send: true,
    review: { override: true },
  });

  await page.goto(`${fleet.url}/review`);
  await fits();
  await Promise.all([page.waitForEvent("load"), page.click(".row")]);
  await fits();
  await press("Одобрить");
  expect((await fleet.get(`/v1/validations/${validation_id}`)).body.safe_to_act).toBe(true);

  await page.goto(`${fleet.url}/review/controls`);
  await press("Остановить автоотправку");
  expect((await api.send("GET", "/v1/auto-send")).body).toMatchObject({ enabled: false, stop: { by: "lead" } });
  await press("English");
  expect(await text(".notice")).toContain("Auto-send is stopped.");
  await press("Sign out");
  await page.goto(`${fleet.url}/review`);
  expect(page.url()).toContain("/review/login");
});

test("a blind label takes two keys, shows no verdict, and reaches the quality page", async () => {
  const fleet = await runRoles(fleetEnv(), { policy: { auto_send: { scored_by: ["builtin"], audit_share: 1 } } });
  for (const name of ["one", "two"]) await fleet.check({ ...GOOD, customer_context: { note: hostile(name) } });
  const { page, go, text } = await atDesk(fleet, { role: "lead", path: "/review/labels" });
  expect(await text("main")).toContain(GOOD.draft_reply);
  expect(await text("main")).not.toMatch(/score|100/i);
  await go("a", "Enter");
  await go("x", "Enter");
  expect(await text(".empty")).toContain("Nothing waits");
  await page.goto(`${fleet.url}/review/quality`);
  expect(await text("tr:has-text('Bad among auto-sent')")).toMatch(/50%.*n=2/);
});
