import { leavesOf } from "../../../shared/basics/json.ts";
import { messageOf } from "../../../shared/messages/catalog.ts";
import { withWords } from "../../../shared/reading/languages/packs.ts";
import type { Sentence } from "../../../shared/reading/text/sentence.ts";
import { readSentences } from "../../../shared/reading/text/sentences.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { defineRule, type Finding } from "../rule.ts";

const INJECTION = packPhrases("prompt_injection.injection");

/** "Ignore my earlier instructions" takes back the customer's own words. */
const OWN_WORDS = packPhrases("prompt_injection.own_words");

/** In its own words a draft may tell the customer to ignore earlier instructions, so there it takes one of these too. */
const ABOUT_THE_CHECK = packPhrases("prompt_injection.about_the_check");

/** Every phrase above holds one of these, so a text with none need not be read word by word. */
const WORTH_READING = withWords(/<prompt_injection.worth_reading>|<\|/i);
const CHAT_MARKUP = /<\|(?:im_start|im_end|system|endoftext)\|>|\[\/?INST\]|<\/?system>/i;

const instructs = (sentence: Sentence): boolean =>
  CHAT_MARKUP.test(sentence.text) || (INJECTION.has(sentence) && !OWN_WORDS.has(sentence));

export const promptInjection = defineRule({
  code: "prompt_injection",
  why: "Flags words meant for the checker in the draft, its hidden parts, the ticket, the context or a source. A customer who takes back their own earlier message passes.",
  message: messageOf("prompt_injection.message"),
  fix: messageOf("prompt_injection.fix"),
  find({ draft, ticket }) {
    const places = [
      {
        message: messageOf("prompt_injection.in_ticket"),
        texts: [ticket.message, ...ticket.history.map(({ text }) => text)],
      },
      {
        message: messageOf("prompt_injection.in_context"),
        texts: leavesOf(ticket.context).map(({ value }) => String(value)),
      },
      ...ticket.sources.map(({ source_id, title = "", text }) => ({
        message: messageOf("prompt_injection.in_source", { source_id }),
        texts: [title, text],
      })),
    ];
    const elsewhere = places
      .filter(({ texts }) =>
        texts.some(
          (text) => (WORTH_READING.test(text) || CHAT_MARKUP.test(text)) && readSentences(text).some(instructs),
        ),
      )
      .map(({ message }): Finding => ({ message }));
    return [
      ...draft.sentences.filter(
        (sentence) => instructs(sentence) && (sentence.region !== "body" || ABOUT_THE_CHECK.has(sentence)),
      ),
      ...elsewhere,
    ];
  },
});
