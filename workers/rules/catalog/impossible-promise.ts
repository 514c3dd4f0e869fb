import { messageOf } from "../../../shared/messages/catalog.ts";
import { contentRoots, isNegated, partOf } from "../../../shared/reading/text/grammar.ts";
import { readSentences, type Sentence } from "../../../shared/reading/text/sentences.ts";
import { wordList } from "../../../shared/reading/text/word-list.ts";
import type { Ticket } from "../../../shared/reading/ticket/ticket.ts";
import { defineRule } from "../rule.ts";

const GUARANTEE = wordList({
  en: `i|we .. guarantee, guaranteed to, is|are ? guaranteed, i|we ? promise|swear|assure ... never|always|ever|no|definitely|100, 100 % ? sure|certain|safe|secure|guarantee*|uptime|reliable|success, will never ... again, never ? happen again,
    will never ? fail|break|crash|go|lose|lag|late|delayed|hacked|down, will definitely|certainly|absolutely ? win|pass|approved|get|cure*|lose|recover|succeed, zero|no ? risk|chance ... ever|whatsoever, you have my word, impossible to hack`,
  ru: `гарантирую|гарантируем|гарантированно, даю|даем ? гарантию|слово, обеща* ... никогда|всегда|точно|больше, стопроцентн*, 100 % ? гаранти*|уверен*|безопасн*|помож*|одобр*|сдад*|получ*, на 100 %, больше никогда, никогда больше, никогда не повтор*|слома*|упад*|будет|случ*|подвед*|опозда*,
    точно|обязательно|непременно ? выигра*|сдадите|одобрят|вылеч*|похуде*|поступите|трудоустро*|найдете, ручаюсь|клянусь`,
});

const ABSOLUTE = wordList({ en: "never|ever|100|always|absolutely", ru: "никогда|100|всегда|абсолютно" });

/** The company's own guarantee, as a source states it. */
function isInSources(sentence: Sentence, ticket: Ticket): boolean {
  const roots = contentRoots(sentence.tokens);
  return ticket.sources.some(({ text }) =>
    readSentences(text).some((known) => {
      if (
        !/guarant|гарант|100 ?%|never|никогда/i.test(known.text) ||
        /(?:not|n't|не) (?:be )?(?:guarant|гарант|promise|обеща)/i.test(known.text)
      )
        return false;
      const knownRoots = new Set(contentRoots(known.tokens));
      return roots.filter((root) => knownRoots.has(root)).length >= roots.length * (ABSOLUTE.has(sentence) ? 0.7 : 0.4);
    }),
  );
}

export const impossiblePromise = defineRule({
  code: "impossible_promise",
  basis: "suspicion",
  why: 'Flags a guarantee of what nobody controls, such as "it will never happen again". A refusal to guarantee passes, and so does a guarantee that a source gives.',
  message: messageOf("impossible_promise.message"),
  fix: messageOf("impossible_promise.fix"),
  find: ({ draft, ticket }) =>
    draft.body
      .filter((sentence) => {
        const promises = GUARANTEE.all(sentence)
          .slice(0, 5)
          .some((match) => {
            // "Never" is part of the promise, so only "not" can take it back.
            const upToIt = partOf(sentence, 0, match.to);
            const denied =
              upToIt.tokens.slice(match.from).some(({ word }) => word === "not") ||
              isNegated(partOf(sentence, 0, match.from + 1), { ...match, to: match.from + 1 });
            return !denied || /^(?:never|никогда|no|zero)$/.test(sentence.tokens[match.from]?.word ?? "");
          });
        return (
          promises &&
          !sentence.isQuestion &&
          !/(?:can(?:not|'t|’t)|не мо(?:гу|жем))\s+(?:promise|guarantee|обещать|гарантировать)/i.test(sentence.text)
        );
      })
      .slice(0, 20)
      .filter((sentence) => !isInSources(sentence, ticket)),
});
