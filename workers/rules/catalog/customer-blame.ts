import { messageOf } from "../../../shared/messages/catalog.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { defineRule, holding, saying } from "../rule.ts";

const FAULT = packPhrases("customer_blame.fault");

/** These hold a negative word of their own, or mean the same with one. */
const REPROACH = packPhrases("customer_blame.reproach");

const LEGAL_TERM = packPhrases("customer_blame.legal_term");

export const customerBlame = defineRule({
  code: "customer_blame",
  basis: "suspicion",
  why: 'Flags words that put the fault on the customer or reproach them. "It is not your fault", and a term that applies if the customer is at fault, pass.',
  message: messageOf("customer_blame.message"),
  fix: messageOf("customer_blame.fix"),
  find: ({ draft }) => [
    ...new Set([
      ...saying(draft.written, FAULT).filter((sentence) => !LEGAL_TERM.has(sentence)),
      ...holding(draft.written, REPROACH),
    ]),
  ],
});
