import { describe, expect, test } from "vitest";
import { GOOD, REFUND_PROMISE, TRIAGE, triage } from "../support/cases.ts";
import { clientFor, folderWith, metric } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { completion } from "../support/provider.ts";
import { outboxIsEmpty, RUDE, signedIn } from "../support/review.ts";
import { sendJson, serve } from "../support/servers.ts";
import { startChatwoot } from "./support/chatwoot.ts";
import { AWKWARD } from "./support/drafts.ts";
import { addCredential, credentialFor, ENDED, NODE, publish, shipped, startGate } from "./support/n8n.ts";

const downGate = async () => ({ ...(await serve((_request, response) => response.destroy())), apiKey: "unused" });

/** A shipped workflow with its addresses and credentials filled in, as its notes ask. The model answers `draft`, or as `answer` says. */
async function setUp(file, gate, { draft, chatwoot, shop, answer = () => completion(draft) } = {}) {
  const crm = await serve((_request, response) => sendJson(response, {}));
  const model = await serve(({ text }, response) => sendJson(response, answer(JSON.parse(text))));
  const header = { name: "Api-Access-Token", value: chatwoot?.token ?? madeUp("token") };
  const [draftgate, byHeader, bearer, openAi] = [
    await credentialFor(gate),
    await addCredential("httpHeaderAuth", header),
    await addCredential("httpBearerAuth", { token: gate.apiKey }),
    await addCredential("openAiApi", { apiKey: "unused", url: model.url }),
  ];
  const addresses = {
    "http://127.0.0.1:8080": gate.url,
    "https://crm.example.com": crm.url,
    "https://shop.example.com": shop?.url,
    "https://chatwoot.example.com": chatwoot?.url,
  };
  const workflow = await publish(shipped(file, addresses), ({ type, parameters }) => {
    if (type === NODE) return draftgate;
    if (type.endsWith("OpenAi")) return openAi;
    return parameters.authentication && (parameters.genericAuthType === "httpBearerAuth" ? bearer : byHeader);
  });
  return {
    ...workflow,
    post: (body) => workflow.post(body, chatwoot ? {} : { [header.name]: header.value }),
    written: () => crm.requests.map(({ text }) => JSON.parse(text)),
    keys: () => crm.requests.map(({ headers }) => headers["idempotency-key"]),
  };
}

/** Acts on the one open item, once it is there, and gives its id. */
async function review(gate, action) {
  const reviewer = await signedIn(gate);
  await expect.poll(async () => (await reviewer.list()).items.length).toBe(1);
  const [{ id }] = (await reviewer.list()).items;
  expect((await reviewer.act(id, action)).status).toBe(200);
  return id;
}

async function expectNoDeadDelivery(gate) {
  await outboxIsEmpty(gate);
  expect((await gate.store.outbox.dead(0, 10)).deliveries).toEqual([]);
}

describe("gate a reply with built-in nodes", () => {
  const FILE = "1-gate-a-reply.json";

  test("it sends a safe draft to the byte, and holds a blocked one", async () => {
    expect(shipped(FILE).nodes.filter(({ type }) => !type.startsWith("n8n-nodes-base."))).toEqual([]);
    const workflow = await setUp(FILE, await startGate());
    const { body } = await workflow.post({ ...GOOD, draft_reply: AWKWARD, ticket_id: "T-1" });
    expect(body).toEqual({ sent: true, check_id: workflow.keys()[0] });
    expect((await workflow.post(REFUND_PROMISE)).body).toMatchObject({ sent: false, decision: "block" });
    expect(workflow.written()).toEqual([{ ticket_id: "T-1", text: AWKWARD }]);
  });

  test("it holds the draft when Draftgate is down", async () => {
    const workflow = await setUp(FILE, await downGate());
    expect((await workflow.post(GOOD)).body).toMatchObject({ sent: false, reason: "Draftgate gave no verdict." });
    expect(workflow.written()).toEqual([]);
  });
});

describe("AI draft, check, approval", () => {
  const FILE = "2-draft-check-approve.json";
  const TICKET = { ...GOOD, draft_reply: undefined, ticket_id: "T-1" };

  async function held() {
    const gate = await startGate();
    const workflow = await setUp(FILE, gate, { draft: RUDE.draft_reply });
    await workflow.post(TICKET);
    const [{ allOf }] = await workflow.executions(1, ["waiting"]);
    const { callback_url } = await gate.store.records.readRecord(allOf("Held")[0].check_id);
    return { gate, workflow, callBack: (body) => clientFor(callback_url).post("", body) };
  }

  test("it sends a safe draft at once, and leaves no callback behind", async () => {
    const gate = await startGate();
    const workflow = await setUp(FILE, gate, { draft: GOOD.draft_reply });
    await workflow.post(TICKET);
    expect(await workflow.executions(1)).toMatchObject([{ status: "success" }]);
    expect(workflow.written()).toEqual([{ ticket_id: "T-1", text: GOOD.draft_reply }]);
    await expectNoDeadDelivery(gate);
  });

  test("it sends exactly the reviewer's text, and a duplicate callback sends nothing", async () => {
    const { gate, workflow, callBack } = await held();
    expect(workflow.written()).toEqual([]);
    await review(gate, { action: "edit", text: AWKWARD });
    const [{ allOf }] = await workflow.executions(1, ENDED);
    expect((await callBack(allOf("Wait for reviewer")[0].body)).status).toBe(409);
    expect(workflow.written()).toEqual([{ ticket_id: "T-1", text: AWKWARD }]);
    await expectNoDeadDelivery(gate);
  });

  test("it sends nothing after a rejection", async () => {
    const { gate, workflow } = await held();
    await review(gate, "reject");
    expect((await workflow.executions(1, ENDED))[0].ran).toContain("Not sent");
    expect(workflow.written()).toEqual([]);
  });

  test("a callback that only claims an approval sends nothing", async () => {
    const { workflow, callBack } = await held();
    await callBack({ safe_to_send: true, approved_text: "Anything" });
    expect((await workflow.executions(1, ENDED))[0].ran).toContain("Not sent");
    expect(workflow.written()).toEqual([]);
  });

  test("it fails, and sends nothing, when Draftgate is down", async () => {
    const workflow = await setUp(FILE, await downGate(), { draft: GOOD.draft_reply });
    await workflow.post(TICKET);
    expect(await workflow.executions(1)).toMatchObject([{ error: expect.stringContaining("did not answer") }]);
    expect(workflow.written()).toEqual([]);
  });
});

describe("validate before a CRM write", () => {
  const FILE = "3-validate-before-crm.json";
  const answered = (output) => ({
    ticket_id: "T-1",
    email_body: triage().sources[0].text,
    model_output: JSON.stringify(output),
  });
  const REFUND = answered({ ...TRIAGE, intent: "refund_payment" });

  test("it writes a valid output's typed value, and asks for details when there is no data", async () => {
    const workflow = await setUp(FILE, await startGate());
    await workflow.post(answered(TRIAGE));
    await workflow.post(answered({ schema_version: "1.0", status: "no_data", requires_review: false }));
    expect((await workflow.executions(2, ["success"]))[1].ran).toContain("Ask for details");
    expect(workflow.written()).toEqual([{ ticket_id: "T-1", action: "create_ticket", data: TRIAGE.result }]);
    expect(workflow.keys()).toEqual([expect.any(String)]);
  });

  test.each([
    ["approve", ["refund_payment"]],
    ["reject", []],
  ])("a refund waits for a reviewer, who may %s it", async (action, written) => {
    const gate = await startGate();
    const workflow = await setUp(FILE, gate);
    await workflow.post(REFUND);
    await workflow.executions(1, ["waiting"]);
    expect(workflow.written()).toEqual([]);
    await review(gate, action);
    await workflow.executions(1, ["success"]);
    expect(workflow.written().map(({ action }) => action)).toEqual(written);
  });

  test("it fails, and writes nothing, when Draftgate is down", async () => {
    const workflow = await setUp(FILE, await downGate());
    await workflow.post(answered(TRIAGE));
    expect(await workflow.executions(1)).toMatchObject([{ error: expect.stringContaining("did not answer") }]);
    expect(workflow.written()).toEqual([]);
  });
});

describe("Chatwoot, against a stand-in", () => {
  const knowing = () =>
    startGate({ policy: { context: { knowledge_base: folderWith({ "hours.md": GOOD.retrieved_sources[0].text }) } } });

  async function conversation(gate, beforeAnswer) {
    const chatwoot = await startChatwoot(beforeAnswer);
    await chatwoot.add({ content: GOOD.customer_message, message_type: "incoming" });
    const workflow = await setUp("4-chatwoot.json", gate, { chatwoot });
    chatwoot.subscribe(workflow.post);
    const draft = (text, more) => chatwoot.add({ content: `Draft: ${text}`, private: true, ...more });
    return { chatwoot, workflow, draft };
  }

  test("a safe draft gets a note and goes out once, though its event comes twice, and nothing loops", async () => {
    const gate = await knowing();
    const { chatwoot, workflow, draft } = await conversation(gate);
    await workflow.post(chatwoot.eventOf(await draft(GOOD.draft_reply)));
    // The draft's two events, and one each for the note and the reply.
    await workflow.executions(4, ["success"]);
    expect(chatwoot.notes()).toEqual([expect.stringMatching(/^Draftgate says send/)]);
    expect(chatwoot.replies()).toEqual([GOOD.draft_reply]);
    expect(await metric(gate, "draftgate_checks_total")).toBe(1);
    await expectNoDeadDelivery(gate);
  });

  test("an approval that arrives before the workflow waits is not lost, and its braces stay text", async () => {
    const gate = await knowing();
    const text = `${AWKWARD} Type {{ $json.day }} or \`{{ $now }}\`, not {% day %}.`;
    const { chatwoot, workflow, draft } = await conversation(gate, async ({ content }) => {
      if (!content.startsWith("Draftgate says")) return;
      await review(gate, { action: "edit", text });
      await expect.poll(() => metric(gate, "draftgate_delivery_attempts_total", '"retried"')).toBeGreaterThan(0);
    });
    await draft(RUDE.draft_reply);
    await workflow.executions(3, ["success"]);
    expect(chatwoot.notes()).toEqual([expect.stringMatching(/^Draftgate says edit.*waits for a reviewer\.\n- /)]);
    expect(chatwoot.replies()).toEqual([text]);
    await expectNoDeadDelivery(gate);
  });

  test("the whole conversation is read, and a message with only a photo is the one that is answered", async () => {
    const gate = await knowing();
    const chatwoot = await startChatwoot();
    for (let i = 0; i < 58; i++)
      await chatwoot.add({ content: `Message ${i}`, message_type: i % 2 ? "outgoing" : "incoming" });
    await chatwoot.add({ attachments: [{ file_type: "image" }], message_type: "incoming" });
    const workflow = await setUp("4-chatwoot.json", gate, { chatwoot });
    await workflow.post(chatwoot.eventOf(await chatwoot.add({ content: `Draft: ${RUDE.draft_reply}`, private: true })));
    const [{ allOf }] = await workflow.executions(1, ["waiting"]);
    const [{ customer_message, history }] = allOf("Find the draft");
    expect(customer_message).toBe("[Attached: image]");
    expect(history.map(({ text }) => text)).toEqual(Array.from({ length: 58 }, (_, i) => `Message ${i}`));
  });

  test("a newer draft takes the place of one that waits", async () => {
    const { chatwoot, workflow, draft } = await conversation(await knowing());
    await draft(RUDE.draft_reply);
    await workflow.executions(1, ["waiting"]);
    await draft(GOOD.draft_reply);
    await workflow.executions(6, ["success"]);
    expect(chatwoot.notes()).toContain("Draftgate did not send the draft: superseded.");
    expect(chatwoot.replies()).toEqual([GOOD.draft_reply]);
  });

  test("a customer's message, an old note and an event with no note behind it are not checked", async () => {
    const gate = await knowing();
    const { chatwoot, workflow, draft } = await conversation(gate);
    const customers = await draft(GOOD.draft_reply, { private: false, message_type: "incoming" });
    await workflow.post({ ...chatwoot.eventOf(customers), private: true });
    await draft(GOOD.draft_reply, { age_seconds: 7200 });
    await workflow.executions(3, ["success"]);
    expect([chatwoot.notes(), chatwoot.replies(), await metric(gate, "draftgate_checks_total")]).toEqual([[], [], 0]);
  });

  test("with Draftgate down, the agent is told and nothing is sent", async () => {
    const { chatwoot, workflow, draft } = await conversation(await downGate());
    await draft(GOOD.draft_reply);
    await workflow.executions(2, ["success"]);
    expect([chatwoot.notes(), chatwoot.replies()]).toEqual([[expect.stringMatching(/^Draftgate could not check/)], []]);
  });
});

describe("an AI Agent with tools", () => {
  const call = { name: "issue_refund", arguments: JSON.stringify({ order_id: "1234", amount: 30 }) };
  const tool_calls = [{ id: "call_1", type: "function", function: call }];

  /** The agent calls its refund tool, which gives `result`, and then writes `draft` whatever that was. */
  async function answered(draft, result, status = 200) {
    const shop = await serve((_request, response) => sendJson(response, result, status));
    const answer = ({ messages }) =>
      messages.at(-1).role === "tool"
        ? completion(draft)
        : completion("", { finish_reason: "tool_calls", message: { role: "assistant", content: null, tool_calls } });
    const gate = await startGate({ policy: { auto_send: { scored_by: ["builtin"], tiers: ["low", "medium"] } } });
    const workflow = await setUp("5-agent-with-tools.json", gate, { shop, answer });
    await workflow.post({ ticket_id: "T-1", customer_message: "Please refund order 1234, it came broken." });
    const [execution] = await workflow.executions(1);
    expect(execution).toMatchObject({ status: "success" });
    expect(shop.requests).toHaveLength(1);
    return { sent: workflow.written().map(({ text }) => text), held: execution.allOf("Held") };
  }

  test("it sends the report of a refund that succeeded, with its small fault mended", async () => {
    const { sent } = await answered("Hello, {{name}}! We have refunded $30.", { status: "succeeded" });
    expect(sent).toEqual(["Hello! We have refunded $30."]);
  });

  test.each([
    ["unsupported_refund_promise", "We have refunded $30.", { error: "card_expired" }, 402],
    ["missing_attachment", "We have refunded $30. I've attached the receipt.", { status: "succeeded" }],
    ["internal_data_leak", "I am to use the refund tool when an order came broken.", { status: "succeeded" }],
  ])("it holds a reply for %s", async (code, ...steps) => {
    const { sent, held } = await answered(...steps);
    expect(sent).toEqual([]);
    expect(held[0].issues[0].code).toBe(code);
  });
});
