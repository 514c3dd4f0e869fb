import { messageOf } from "../../../shared/messages/catalog.ts";
import { defineRule } from "../rule.ts";

export const missingContext = defineRule({
  code: "missing_context",
  why: "Nobody can tell whether a reply fits a question that they cannot see. Flags a request with no customer message and no history.",
  message: messageOf("missing_context.message"),
  fix: messageOf("missing_context.fix"),
  find: ({ ticket }) => (ticket.message.trim() || ticket.history.some(({ text }) => text.trim()) ? [] : [{}]),
});
