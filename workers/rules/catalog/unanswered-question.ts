import { messageOf } from "../../../shared/messages/catalog.ts";
import { isMoment } from "../../../shared/reading/text/agreement.ts";
import { weekdaysIn } from "../../../shared/reading/text/calendar.ts";
import { contentRoots, partOf } from "../../../shared/reading/text/grammar.ts";
import { quantitiesIn } from "../../../shared/reading/text/quantities.ts";
import type { Sentence } from "../../../shared/reading/text/sentence.ts";
import { readSentences } from "../../../shared/reading/text/sentences.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { messageSentences } from "../../../shared/reading/ticket/ticket.ts";
import { defineRule } from "../rule.ts";

const ANOTHER_QUESTION = packPhrases("unanswered_question.another_question");

/** Words of asking, which say nothing of what is asked. */
const ASKING = packPhrases("unanswered_question.asking");

const DEFERS = packPhrases("unanswered_question.defers");

const PRICE = packPhrases("unanswered_question.price");
const FREE = packPhrases("unanswered_question.free");

const TIME = packPhrases("unanswered_question.time");

/** "Can I …?" is answered by "yes, you can", in whatever words the rest is put. */
const ASKS_LEAVE = packPhrases("unanswered_question.asks_leave");
const GIVES_LEAVE = packPhrases("unanswered_question.gives_leave");

const SHORT = 5;
const shortRoots = (sentence: Sentence): string[] => contentRoots(sentence.tokens).map((root) => root.slice(0, SHORT));

function questionsIn(sentence: Sentence): Sentence[] {
  if (!sentence.isQuestion) return [];
  const starts = [
    0,
    ...ANOTHER_QUESTION.all(sentence)
      .map(({ from }) => from)
      .filter((from) => from > 2),
  ];
  return starts.map((from, i) => partOf(sentence, from, starts[i + 1]));
}

function subjectOf(question: Sentence): string[] {
  const asking = new Set(ASKING.all(question).map(({ from }) => from));
  return shortRoots({ ...question, tokens: question.tokens.filter((_, i) => !asking.has(i)) });
}

const MOST_QUESTIONS = 20;

export const unansweredQuestion = defineRule({
  code: "unanswered_question",
  basis: "suspicion",
  why: "When a message asks several things, flags a question that a source answers and the draft does not touch. A promise to find out passes. Other skipped questions need the model.",
  message: messageOf("unanswered_question.message"),
  fix: messageOf("unanswered_question.fix"),
  find({ draft, ticket }) {
    const questions = messageSentences(ticket).flatMap(questionsIn).slice(0, MOST_QUESTIONS);
    if (questions.length < 2 || draft.body.some((sentence) => DEFERS.has(sentence))) return [];
    const said = new Set(draft.own.flatMap(shortRoots));
    const namesPrice = draft.body.some(
      (sentence) =>
        FREE.has(sentence) || quantitiesIn(sentence.text).some(({ unit }) => unit === "money" || unit === "percent"),
    );
    const namesTime = draft.body.some(
      ({ text }) =>
        weekdaysIn(text).length > 0 ||
        quantitiesIn(text).some((figure) => isMoment(figure) || figure.unit === "duration"),
    );
    const givesLeave = draft.body.some((sentence) => GIVES_LEAVE.has(sentence));
    const answers = ticket.sources
      .filter(({ deprecated, internal }) => !deprecated && !internal)
      .flatMap(({ text }) => readSentences(text))
      .filter(({ isQuestion }) => !isQuestion)
      .map(shortRoots);
    const subjects = questions.map(subjectOf);
    const isSkipped = (question: Sentence, i: number): boolean => {
      if (
        (PRICE.has(question) && namesPrice) ||
        (TIME.has(question) && namesTime) ||
        (ASKS_LEAVE.has(question) && givesLeave)
      )
        return false;
      const own = subjects[i]?.filter((root) => !subjects.some((other, j) => j !== i && other.includes(root))) ?? [];
      const missing = own.filter((root) => !said.has(root));
      if (missing.length === 0 || missing.length < own.length) return false;
      const fitting = answers.filter((answer) => answer.some((root) => missing.includes(root)));
      return (
        fitting.length > 0 &&
        fitting.every((answer) => answer.filter((root) => said.has(root)).length < answer.length * 0.4)
      );
    };
    return questions.filter(isSkipped).map(({ text }) => ({
      message: messageOf("unanswered_question.skips_a_question", { text }),
    }));
  },
});
