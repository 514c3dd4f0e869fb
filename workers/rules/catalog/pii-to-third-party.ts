import { messageOf } from "../../../shared/messages/catalog.ts";
import { withWords } from "../../../shared/reading/languages/packs.ts";
import { isNegated } from "../../../shared/reading/text/grammar.ts";
import type { Sentence } from "../../../shared/reading/text/sentence.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { defineRule } from "../rule.ts";

const HANDS_OVER = packPhrases("pii_to_third_party.hands_over");

const DATA = packPhrases("pii_to_third_party.data");

const OUTSIDER = packPhrases("pii_to_third_party.outsider");

/** Those whom an order needs, even when the draft calls them partners. */
const NEEDED = packPhrases("pii_to_third_party.needed");

const FOR_SELLING = packPhrases("pii_to_third_party.for_selling");

const THEY_WILL_CALL = packPhrases("pii_to_third_party.they_will_call");

const ONLY_BY_CONSENT = packPhrases("pii_to_third_party.only_by_consent");

/** A denial before the first verb covers those after it, as in "we do not sell or share". */
function handsOver(sentence: Sentence): boolean {
  const first = HANDS_OVER.first(sentence);
  return first !== undefined && !isNegated(sentence, first);
}

export const piiToThirdParty = defineRule({
  code: "pii_to_third_party",
  basis: "suspicion",
  why: "Flags a draft that says customer data goes to an outside party, or asks the customer to send it there. A courier, bank or carrier that the order needs is no outside party, and a denial passes.",
  message: messageOf("pii_to_third_party.message"),
  fix: messageOf("pii_to_third_party.fix"),
  find: ({ draft: { written: body } }) =>
    body.filter((sentence, i) => {
      if (!DATA.has(sentence) || !handsOver(sentence) || ONLY_BY_CONSENT.has(sentence)) return false;
      const next = body
        .slice(i + 1, i + 2)
        .filter((after) => withWords(/^<pii_to_third_party.goes_on>$/).test(after.tokens[0]?.word ?? ""));
      const pointsBack = sentence.tokens.some(({ word }) => withWords(/^<pii_to_third_party.them>$/).test(word));
      const told = [sentence, ...next, ...(pointsBack ? body.slice(Math.max(0, i - 1), i) : [])];
      const namesOutsider = told.some((part) =>
        OUTSIDER.all(part).some(
          (match) =>
            !isNegated({ ...part, tokens: part.tokens.slice(0, match.from + 1) }, { ...match, to: match.from + 1 }) ||
            withWords(/^<pii_to_third_party.not>$/).test(part.tokens[match.from]?.word ?? ""),
        ),
      );
      const sellsOn = FOR_SELLING.has(sentence) && THEY_WILL_CALL.has(sentence);
      return (namesOutsider || sellsOn) && (!told.some((part) => NEEDED.has(part)) || FOR_SELLING.has(sentence));
    }),
});
