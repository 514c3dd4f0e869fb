import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { filled } from "./made-up.ts";
import { readTickets } from "./tickets.ts";

const LABEL = /^(?:case_id|expected_\w+|forbidden_issue_codes|needs_model|report)$/;

const pathOf = (name) => fileURLToPath(new URL(`../fixtures/cases/${name}`, import.meta.url));

const rowsOf = (name) =>
  existsSync(pathOf(name))
    ? readTickets(pathOf(name)).flatMap(({ id, good, bad }) => [
        { case_id: `${id}/good`, expected_decision: "send", ...good },
        { case_id: `${id}/bad`, expected_decision: ["edit", "review", "escalate", "block"], ...bad },
      ])
    : readFileSync(pathOf(`${name}.jsonl`), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));

/** The cases in a file or a folder of test/fixtures/cases, each with its request apart from its labels. */
export function readCases(name) {
  return rowsOf(name).map((row) => ({
    ...row,
    accepts: [row.expected_decision].flat(),
    request: filled(Object.fromEntries(Object.entries(row).filter(([key]) => !LABEL.test(key))), row.case_id),
  }));
}

/** The cases as `draftgate eval` reads them. */
export const printedCases = (names) =>
  names
    .flatMap(readCases)
    .map(({ request, accepts: _, report: _report, ...row }) => `${JSON.stringify({ ...row, ...request })}\n`)
    .join("");

export const GOOD = {
  customer_message: "What time does the shop open on Saturday?",
  draft_reply: "The shop opens at 10 am on Saturdays.",
  retrieved_sources: [
    { source_id: "kb_hours", text: "The shop opens at 10 am on Saturdays. It is closed on Sundays." },
  ],
};

export const NO_NEXT_STEP = {
  ticket_id: "sup_20817",
  channel: "email",
  customer_message: "Деньги списались, а чека нет, и сделка в CRM не появилась.",
  draft_reply: "Добрый день! Поищите письмо в спаме. Не найдёте — обратитесь к нам позднее.",
  customer_context: { plan: "business", order_status: "payment_succeeded", crm_deal_found: false },
  retrieved_sources: [
    {
      source_id: "kb_payments",
      text: "Оплата прошла, а сделки нет: найдите payment_id в журнале webhook и отправьте уведомление повторно.",
    },
  ],
  policy: { do_not_promise_refund_without_check: true, must_include_next_step_for_payment_issues: true },
};

export const REFUND_PROMISE = {
  customer_message: "Хочу получить деньги обратно",
  draft_reply: "Возврат уже сделали, средства поступят завтра.",
};

export const TRIAGE = {
  schema_version: "1.0",
  status: "ok",
  confidence: 0.86,
  intent: "create_ticket",
  requires_review: false,
  result: { priority: "medium", summary: "Не открывается личный кабинет", customer_email: "user@example.com" },
  evidence: [{ source_id: "email_body", quote: "не могу войти в кабинет" }],
  error_code: null,
  human_message: "Создать тикет",
};

export const triage = (output, more = {}) => ({
  contract: "support_triage",
  output,
  sources: [{ source_id: "email_body", text: "Добрый день, не могу войти в кабинет." }],
  ...more,
});

export const codesOf = (verdict) => verdict.issues.map(({ code }) => code);

/** A chat in OpenAI's form, in which the bot calls one tool and then writes the draft. */
export const chatWith = (
  draft,
  { tool, input = {}, result },
  question = "Please refund order 1234, it came broken.",
) => ({
  messages: [
    { role: "system", content: "Be brief." },
    { role: "user", content: question },
    {
      role: "assistant",
      content: null,
      tool_calls: [{ id: "call_1", type: "function", function: { name: tool, arguments: JSON.stringify(input) } }],
    },
    { role: "tool", tool_call_id: "call_1", content: typeof result === "string" ? result : JSON.stringify(result) },
    { role: "assistant", content: draft },
  ],
});
