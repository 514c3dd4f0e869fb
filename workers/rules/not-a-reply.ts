import { parseJson } from "../../shared/basics/json.ts";
import { isMissingValue } from "../../shared/domain/missing-value.ts";
import type { Localized } from "../../shared/messages/languages.ts";
import { tokenize } from "../../shared/reading/text/tokens.ts";
import { wordList } from "../../shared/reading/text/word-list.ts";
import type { Finding, RuleInput } from "./rule.ts";

/** Words that no sentence ends with. */
const LEADS_ON = wordList({
  en: "and|or|but|because|the|an|your|our|if|which",
  ru: "и|или|но|либо|чтобы|если|в|на|для|при|из|от|по|без|через|который|которая|которые",
});

const FAILURE =
  /^(?:\w*(?:Error|Exception)(?: code)?:[^\n]*$|Agent stopped due to|(?:Request|Connection) timed out\.?$)/;
const SHORTEST_ECHO = 4;

const wordsOf = (text: string): string[] => tokenize(text).map(({ word }) => word);

function isCutOff({ draft: { sentences } }: RuleInput): boolean {
  const last = sentences.at(-1);
  if (last?.region !== "body") return false;
  const isUnpunctuated = /\s\p{Ll}+\s*$/u.test(last.text);
  return isUnpunctuated && LEADS_ON.all(last).some(({ to }) => to === last.tokens.length);
}

function isEcho({ draft, ticket }: RuleInput): boolean {
  const words = draft.sentences.flatMap(({ tokens }) => tokens.map(({ word }) => word));
  return (
    words.length >= SHORTEST_ECHO &&
    ticket.message.length < 2 * draft.submitted.length &&
    words.join() === wordsOf(ticket.message).join()
  );
}

/** What a drafting step hands on when it failed, or when the wrong field was mapped. */
const FAULTS: [test: (input: RuleInput, text: string) => boolean, message: Localized][] = [
  [
    ({ draft }, text) =>
      isMissingValue(text) || !(draft.own.some(({ tokens }) => tokens.length > 0) || /<img\b/i.test(draft.submitted)),
    { en: "The reply says nothing.", ru: "В ответе нет текста." },
  ],
  [
    (_, text) => /^[[{]/.test(text) && parseJson(text) !== undefined,
    { en: "The reply is raw JSON.", ru: "Вместо ответа пришёл JSON." },
  ],
  [
    ({ draft }, text) => draft.sentences.length <= 2 && FAILURE.test(text),
    { en: "The reply is a program's error message.", ru: "Вместо ответа пришло сообщение об ошибке." },
  ],
  [isEcho, { en: "The reply only repeats the customer's message.", ru: "Ответ лишь повторяет сообщение клиента." }],
  [isCutOff, { en: "The reply breaks off in mid-sentence.", ru: "Ответ обрывается на полуслове." }],
];

const FIX = {
  en: "Write the reply again, and look at the step that drafted it.",
  ru: "Напишите ответ заново и проверьте шаг, который его составил.",
};

/** One finding when the draft as a whole is no reply. */
export function notAReply(input: RuleInput): Finding[] {
  const text = input.draft.plain.text.trim();
  const fault = FAULTS.find(([test]) => test(input, text));
  return fault ? [{ message: fault[1], fix: FIX }] : [];
}
