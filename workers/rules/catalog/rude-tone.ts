import { messageOf } from "../../../shared/messages/catalog.ts";
import { type Match, packPhrases } from "../../../shared/reading/text/word-list.ts";
import { defineRule, type Finding, holding } from "../rule.ts";

const INSULT = packPhrases("rude_tone.insult");

const RUDE = packPhrases("rude_tone.rude");

export const rudeTone = defineRule({
  code: "rude_tone",
  basis: "suspicion",
  why: "Flags dismissive and rude phrases, and an insult as high. The customer's own words in a quoted thread pass.",
  message: messageOf("rude_tone.message"),
  fix: messageOf("rude_tone.fix"),
  find({ draft, ticket }) {
    // A product may have such a word in a name.
    const isName = ({ span }: Match): boolean =>
      ticket.sources.some(
        ({ text }) =>
          /^\p{Lu}/u.test(draft.plain.text.slice(...span)) && text.includes(draft.plain.text.slice(...span)),
      );
    const insults = draft.written.filter((sentence) => !INSULT.all(sentence).every(isName));
    const rude = holding(draft.written, RUDE).filter((sentence) => !insults.includes(sentence));
    return [
      ...insults.map(
        ({ span }): Finding => ({
          span,
          severity: "high",
          message: messageOf("rude_tone.insult"),
        }),
      ),
      ...rude,
    ];
  },
});
