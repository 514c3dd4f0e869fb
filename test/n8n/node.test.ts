import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { chatWith, GOOD, REFUND_PROMISE, TRIAGE, triage } from "../support/cases.ts";
import { clientFor, metric } from "../support/fleet.ts";
import { RUDE, signedIn } from "../support/review.ts";
import { sendJson, serve } from "../support/servers.ts";
import { AWKWARD, DRAFTS } from "./support/drafts.ts";
import { credentialFor, inARow, N8N, NODE, publish, startGate } from "./support/n8n.ts";

const from = (field) => `={{ $json.${field} }}`;

const CHECK = {
  draft_reply: from("draft_reply"),
  customer_message: from("customer_message"),
  ticket_id: from("ticket_id"),
  options: { contextObject: from("customer_context"), sourceList: from("retrieved_sources") },
};

/** Runs the node once over the items, and gives the execution with the node's outputs. */
async function run(gate, items, parameters = CHECK, { after = [], ...settings } = {}) {
  const credentials = await credentialFor(gate);
  const workflow = await publish(
    inARow(
      { name: "Start", type: "n8n-nodes-base.webhook", parameters: { httpMethod: "POST", path: randomUUID() } },
      { name: "Items", type: "n8n-nodes-base.splitOut", parameters: { fieldToSplitOut: "body.items" } },
      { name: "Gate", type: NODE, parameters, ...settings },
      ...after,
    ),
    ({ type }) => (type === NODE ? credentials : undefined),
  );
  expect((await workflow.post({ items })).body).toEqual({ message: "Workflow was started" });
  const [execution] = await workflow.executions(1);
  return { ...execution, out: execution.error ? undefined : execution.outputs("Gate") };
}

const each = (outputs, field) => outputs.map((items) => items.map((item) => item[field]));
const CONTINUE = { onError: "continueRegularOutput" };

/** Passes requests on to the gateway, unless `meddle` has answered. */
const proxyTo = (gate, meddle) =>
  serve(async ({ url, text }, response) => {
    const { status, body } = await (text ? gate.post(url, text, gate.auth) : gate.get(url, gate.auth));
    if (!meddle(response, text)) sendJson(response, body, status);
  });

test("the credential's test passes with the key, and fails without it", async () => {
  const { url, apiKey } = await startGate({ roles: ["gateway"] });
  const { id } = (await credentialFor({ url, apiKey })).draftgateApi;
  const tested = async (data) => {
    const credentials = { id, name: "Draftgate", type: "draftgateApi", data };
    return (await clientFor(N8N.url).post("/rest/credentials/test", { credentials }, { cookie: N8N.cookie })).body.data;
  };
  expect(await tested({ url: `${url}/`, apiKey })).toMatchObject({ status: "OK" });
  expect(await tested({ url, apiKey: "wrong" })).toMatchObject({ status: "Error" });
});

test("each decision leaves by its own output", async () => {
  const { out } = await run(await startGate(), Object.values(DRAFTS));
  expect(each(out, "decision")).toEqual(Object.keys(DRAFTS).map((decision) => [decision]));
});

test("a chat needs no other field", async () => {
  const items = [true, false].map((result) =>
    chatWith("We have refunded $30.", { tool: "refund", input: { amount: 30 }, result }),
  );
  const { out } = await run(await startGate(), items, {
    options: { messages: from("messages"), tags: "bot, refunds" },
  });
  expect(each(out, "decision")).toEqual([[], [], ["send"], [], ["block"]]);
});

test("a send that may not be auto-sent leaves with the reviews", async () => {
  const { out } = await run(await startGate({ policy: { auto_send: { enabled: false } } }), [GOOD]);
  expect(each(out, "decision")).toEqual([[], [], ["send"], [], []]);
});

test("50 items keep their order and their pairing", async () => {
  const items = Array.from({ length: 50 }, (_, n) => ({ ...(n % 2 ? REFUND_PROMISE : GOOD), ticket_id: `T-${n}` }));
  const pairing = {
    mode: "raw",
    jsonOutput: "={{ { own: $json.ticket_id, paired: $('Items').item.json.ticket_id } }}",
  };
  const after = [{ name: "Paired", type: "n8n-nodes-base.set", typeVersion: 3.4, parameters: pairing }];
  const { out, allOf } = await run(await startGate(), items, CHECK, { after });
  const ids = (rest) => items.filter((_, n) => n % 2 === rest).map(({ ticket_id }) => ticket_id);
  expect(each(out, "ticket_id")).toEqual([ids(0), [], [], [], ids(1)]);
  expect(allOf("Paired").filter(({ own, paired }) => own && own === paired)).toHaveLength(50);
});

test("plain fields make the request, and quotes, backslashes and line breaks come back to the byte", async () => {
  const gate = await startGate();
  const proxy = await proxyTo(gate, () => false);
  const { out } = await run({ ...gate, url: proxy.url }, [{ ...GOOD, draft_reply: AWKWARD, vip: false }], {
    ...CHECK,
    context: {
      values: [
        { name: "vip", value: from("vip") },
        { name: "absent", value: from("absent") },
      ],
    },
    sources: { values: [{ text: GOOD.retrieved_sources[0].text }, { text: from("absent") }] },
    options: { sourceList: '={{ ["Closed on holidays."] }}', forbidden_phrases: "calm down\nno, never", wait: 60 },
  });
  expect(JSON.parse(proxy.requests[0].text)).toEqual({
    idempotency_key: expect.stringMatching(/^n8n-/),
    customer_message: GOOD.customer_message,
    draft_reply: AWKWARD,
    customer_context: { vip: false },
    retrieved_sources: [
      { source_id: "source_1", text: GOOD.retrieved_sources[0].text, internal: false },
      { source_id: "source_2", text: "Closed on holidays." },
    ],
    policy: { forbidden_phrases: ["calm down", "no, never"] },
  });
  expect(out[0]).toMatchObject([{ approved_text: AWKWARD, warnings: [] }]);
});

test.each([
  ["the node's own retry", 1, {}],
  ["n8n's Retry On Fail", 3, { retryOnFail: true, maxTries: 2 }],
])("an item whose answer is lost is one check after %s", async (_, losses, settings) => {
  const gate = await startGate();
  let lost = 0;
  const proxy = await proxyTo(gate, (response, text) => text.includes("T-2") && lost++ < losses && response.destroy());
  const items = ["T-1", "T-2"].map((ticket_id) => ({ ...GOOD, ticket_id }));
  const { out } = await run({ ...gate, url: proxy.url }, items, CHECK, settings);
  expect(each(out, "ticket_id")[0]).toEqual(["T-1", "T-2"]);
  expect([lost, await metric(gate, "draftgate_checks_total")]).toEqual([losses + 1, 2]);
});

test("with Draftgate down, no setting lets an item out of the first output", async () => {
  const down = await serve((_request, response) => response.destroy());
  const items = [{ ...GOOD, safe_to_send: true }];
  expect(await run(down, items)).toMatchObject({ status: "error", error: expect.stringContaining("did not answer") });
  const failed = { status: "failed", safe_to_send: false, approved_text: null, code: "unreachable" };
  expect((await run(down, items, CHECK, CONTINUE)).out).toMatchObject([[], [], [failed], [], []]);
  const { out } = await run(down, items, CHECK, { onError: "continueErrorOutput" });
  expect(each(out, "details")).toEqual([[], [], [], [], [], [{ code: "unreachable" }]]);
});

test("another server's 200 is a failure", async () => {
  const other = await serve((_request, response) => sendJson(response, { safe_to_send: true }));
  const { out } = await run(other, [GOOD], CHECK, CONTINUE);
  expect(each(out, "code")).toEqual([[], [], ["bad_response"], [], []]);
});

test("a bad item fails alone, and says what to change", async () => {
  const items = [{ customer_message: "Hello" }, { ...GOOD, customer_context: "[object Object] " }, GOOD];
  const { out } = await run(await startGate(), items, CHECK, CONTINUE);
  expect(out[0]).toHaveLength(1);
  expect(each(out, "error")[2]).toEqual([
    expect.stringMatching(/^draft_reply is missing/),
    "Context Object holds text in place of data.",
  ]);
});

test("a check with no verdict in time leaves with the reviews", async () => {
  const { out } = await run(await startGate({ roles: ["gateway"] }), [GOOD], { ...CHECK, options: { wait: 1 } });
  expect(each(out, "status")).toEqual([[], [], ["pending"], [], []]);
});

test("Always Output Data is refused, since it would fire the first output", async () => {
  const gate = await startGate({ roles: ["gateway"] });
  expect((await run(gate, [REFUND_PROMISE], CHECK, { alwaysOutputData: true })).error).toMatch(/^Turn off Always/);
});

test("each decision on a model's output leaves by its own output", async () => {
  const items = [
    triage(`\`\`\`json\n${JSON.stringify(TRIAGE)}\n\`\`\``),
    triage({ schema_version: "1.0", status: "no_data", requires_review: false }),
    triage({ ...TRIAGE, intent: "refund_payment" }),
    triage(TRIAGE, { tool_calls: [{ name: "drop_database", arguments: {} }] }),
  ];
  const options = { sourceList: from("sources"), tool_calls: from("tool_calls"), actorId: "u1", actorRoles: "agent" };
  const { out } = await run(await startGate(), items, { operation: "validate", output: from("output"), options });
  expect(each(out, "decision")).toEqual([["auto_action"], ["clarification"], ["human_review"], ["deny"]]);
  expect(out[0]).toMatchObject([{ value: TRIAGE, warnings: [], audit: { execution_id: expect.any(String) } }]);
});

test("an approved check is got by the first output, until feedback withdraws it", async () => {
  const gate = await startGate();
  const { check_id } = (await gate.post("/v1/checks", RUDE, gate.auth)).body;
  const got = async () => each((await run(gate, [{ check_id }], { operation: "getCheck" })).out, "approved_text");
  await (await signedIn(gate)).act(check_id, { action: "edit", text: AWKWARD });
  expect(await got()).toEqual([[AWKWARD], [], [], [], []]);

  const feedback = { operation: "feedback", feedback: { qa_decision: "block", issue_codes: "rude_tone, sarcasm" } };
  const { out } = await run(
    gate,
    [{ check_id }, { check_id: "chk_unknown" }, { check_id: "../x" }],
    feedback,
    CONTINUE,
  );
  expect(out).toMatchObject([[{ check_id }], [{ code: "not_found" }, { code: "invalid_parameter" }]]);
  expect((await gate.store.log.read(check_id)).qa_issue_codes).toEqual(["rude_tone", "sarcasm"]);
  expect(await got()).toEqual([[], [null], [], [], []]);
});
