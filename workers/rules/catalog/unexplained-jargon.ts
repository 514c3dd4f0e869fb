import { messageOf } from "../../../shared/messages/catalog.ts";
import { withWords } from "../../../shared/reading/languages/packs.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { customerTexts } from "../../../shared/reading/ticket/ticket.ts";
import { defineRule } from "../rule.ts";

const JARGON = packPhrases("unexplained_jargon.jargon");
const COMMON_CAPITALS = withWords(/^<unexplained_jargon.common_capitals>$/);
const TOO_MANY = 3;

export const unexplainedJargon = defineRule({
  code: "unexplained_jargon",
  basis: "suspicion",
  why: "Flags a sentence with three or more specialist terms or abbreviations that the customer did not use and no bracket explains.",
  message: messageOf("unexplained_jargon.message"),
  fix: messageOf("unexplained_jargon.fix"),
  find: ({ draft, ticket }) =>
    draft.body.filter((sentence) => {
      const listed = JARGON.all(sentence).map(({ span }) => draft.plain.text.slice(...span));
      const capitals = (sentence.text.match(/(?<![\p{L}\p{N}_-])\p{Lu}{2,5}(?![\p{L}\p{N}_-])/gu) ?? []).filter(
        (word) => !COMMON_CAPITALS.test(word),
      );
      const terms = [...new Set([...listed, ...capitals].map((term) => term.toLowerCase()))];
      if (terms.length < TOO_MANY || sentence.text.includes("(")) return false;
      const familiar = customerTexts(ticket).join(" ").toLowerCase();
      return terms.filter((term) => !familiar.includes(term)).length >= TOO_MANY;
    }),
});
