import { messageOf } from "../../../shared/messages/catalog.ts";
import { wordList } from "../../../shared/reading/text/word-list.ts";
import { defineRule, holding } from "../rule.ts";

const CERTAIN = wordList({
  en: "definitely|undoubtedly|unquestionably|obviously, certainly the|a|caused|because|due|fix|solve, without a|any doubt, no doubt, for sure|certain, absolutely sure|certain, can only be",
  ru: "однозначно|несомненно|безусловно|определенно, без ? сомнени*, это|дело|причина|проблема ? точно, точно ? помож*|из|в|исправ*|решит|заработает, абсолютно уверен*",
});

const UNCERTAIN =
  /\b(?:may|might|usually|often|sometimes|possibl[ey]|likely|can be|could)\b|может|могут|возможн|обычно|иногда|чаще|вероятн|как правило/i;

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
