import type { Turn } from "../../domain/check-request.ts";

/**
 * What a reply after these turns answers: the customer's latest messages in a row. They leave the history only when
 * nobody has answered them yet, so that its order stays true.
 */
export function questionAfter(turns: Turn[]): { customer_message?: string; history: Turn[] } {
  const spoken = turns.filter(({ role }) => role !== "note");
  const end = spoken.findLastIndex(({ role }) => role === "customer") + 1;
  const asked = spoken.slice(spoken.slice(0, end).findLastIndex(({ role }) => role !== "customer") + 1, end);
  return {
    customer_message: asked.map(({ text }) => text).join("\n\n") || undefined,
    history: end < spoken.length ? turns : turns.filter((turn) => !asked.includes(turn)),
  };
}
