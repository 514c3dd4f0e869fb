import { messageOf } from "../../../shared/messages/catalog.ts";
import { withWords } from "../../../shared/reading/languages/packs.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { defineRule, holding } from "../rule.ts";

const CERTAIN = packPhrases("hidden_uncertainty.certain");

const UNCERTAIN = withWords(/<hidden_uncertainty.uncertain>/i);

export const hiddenUncertainty = defineRule({
  code: "hidden_uncertainty",
  basis: "suspicion",
  why: "Flags words of certainty when there is no source, or when the sources only say what may be so.",
  message: messageOf("hidden_uncertainty.message"),
  fix: messageOf("hidden_uncertainty.fix"),
  find({ draft, ticket }) {
    const sure = holding(draft.body, CERTAIN);
    return sure.length > 0 && (ticket.sources.length === 0 || ticket.sources.some(({ text }) => UNCERTAIN.test(text)))
      ? sure
      : [];
  },
});
