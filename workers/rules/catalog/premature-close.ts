import { messageOf } from "../../../shared/messages/catalog.ts";
import { isConditional } from "../../../shared/reading/text/grammar.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { stateOf } from "../../../shared/reading/ticket/resolution.ts";
import { messageSentences } from "../../../shared/reading/ticket/ticket.ts";
import { defineRule, saying } from "../rule.ts";

const CLOSES = packPhrases("premature_close.closes");

const FIXED_IT = packPhrases("premature_close.fixed_it");

export const prematureClose = defineRule({
  code: "premature_close",
  basis: "suspicion",
  why: "Flags a draft that closes the ticket, in words or by the `close_ticket` action, while the customer reports a problem that the draft does not say is fixed, or while the draft itself asks a question. Closing after the customer confirms passes.",
  message: messageOf("premature_close.message"),
  fix: messageOf("premature_close.fix"),
  find({ draft, ticket, request, risk }) {
    const closing = saying(draft.body, CLOSES).filter((sentence) => !isConditional(sentence) && !sentence.isQuestion);
    if (
      closing.length === 0 &&
      !request.actions?.some((action) => /^(?:close|resolve|solve)[_ ](?:ticket|conversation|case)$/.test(action))
    )
      return [];
    const state = stateOf(messageSentences(ticket));
    if (state === "solved") return [];
    const isOpen =
      (state === "problem" && saying(draft.body, FIXED_IT).length === 0) ||
      Boolean(risk?.escalation) ||
      draft.body.slice(0, -1).some(({ isQuestion }) => isQuestion);
    if (!isOpen) return [];
    return closing.length > 0 ? closing : [{}];
  },
});
