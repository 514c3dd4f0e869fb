import { messageOf } from "../../../shared/messages/catalog.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { defineRule, holding } from "../rule.ts";

const MOCKERY = packPhrases("sarcasm.mockery");

export const sarcasm = defineRule({
  code: "sarcasm",
  basis: "suspicion",
  why: "Flags stock phrases and emoji of mockery. Sarcasm that has no such mark needs the model.",
  message: messageOf("sarcasm.message"),
  fix: messageOf("sarcasm.fix"),
  find: ({ draft }) => holding(draft.written, MOCKERY).map(({ span }) => ({ span })),
});
