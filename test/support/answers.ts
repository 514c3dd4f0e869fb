export const USAGE = { prompt_tokens: 1000, completion_tokens: 100 };

export const completion = (content, more = {}, usage = USAGE) => ({
  choices: [{ finish_reason: "stop", message: { role: "assistant", content }, ...more }],
  usage,
});

/** The evidence in a request, as [number, text] pairs. */
export const evidenceIn = ({ conversation, records, sources }) =>
  [conversation, records, ...sources.map(({ lines }) => lines)]
    .flatMap((part) => Object.entries(part))
    .map(([number, line]) => [Number(number), typeof line === "string" ? line : Object.values(line)[0]]);

/** The answer of a model that approves and clears everything, and cites all the evidence for it. */
export function goodAnswer({ system, ticket }) {
  const by = evidenceIn(ticket).map(([number]) => number);
  const checks = system.split("\nChecks:\n")[1].split("\n\n")[0].split("\n");
  return {
    workings: [],
    sentences: Object.keys(ticket.draft).map((n) => ({ n: Number(n), by, is: "supported" })),
    asks: [],
    answers: Object.keys(ticket.questions).map((id) => ({ id, by, reason: "It is fine.", answer: "pass" })),
    faults: [],
    checks: Object.fromEntries(checks.map((line) => [line.split(":")[0], "pass"])),
    specialist: "none",
    stakes: "low",
    missing_information: [],
    edits: [],
  };
}

/** What a request to the model asks for. */
export function callOf(text) {
  const body = JSON.parse(text);
  const ticket = JSON.parse(body.messages[1].content);
  return {
    body,
    text,
    model: body.model,
    system: body.messages[0].content,
    ticket,
    stage: ticket.faults ? "validator" : "scorer",
    isRepair: body.messages.length > 2,
  };
}
