import type { Sentence } from "./sentences.ts";
import { stemOf, type Token } from "./tokens.ts";
import { type Match, wordList } from "./word-list.ts";

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const NEGATIONS = words(`not no never neither nor without nobody none nothing unable impossible avoid non dont cant wont
  не нет ни никогда нельзя без никому никто невозможно невозможен невозможна невозможны`);

/** Phrases with a negative word that deny nothing about what follows. */
const EMPTY_NEGATION = wordList({
  en: `no problem|problems|worries|doubt|questions, not worry|hesitate|forget|only|mind|panic, not to worry, not a problem, why not,
    at no ? charge|cost, no later than, not later than, without delay|hesitation|question|fail`,
  ru: `не переживай*|волнуй*|беспокой*|бойтесь|забудьте|только|вопрос|позднее|позже|более|менее|раньше|ранее|стесняй*|затруднит|сложно|трудно, не могли бы, без проблем|вопросов|паники,
    нет проблем`,
});

const CONDITION = wordList({
  en: `if, once, unless, provided, providing, as long as, as soon as, in case, in the event, when, whenever, after, upon, until,
    subject to, depending, depends, should you|the|it|we|they, whether, otherwise, assuming, pending`,
  ru: `если, когда, как только, после, при, в случае, в таком|этом|противном случае, пока, зависит, зависимости, ли, иначе, по итогам|результатам, тогда`,
});

const HEDGE = wordList({
  en: "may, might, could, possibly, perhaps, probably, likely, usually, normally, typically, generally, sometimes",
  ru: "возможно, вероятно, наверное, скорее всего, может|могут, обычно, как правило, иногда",
});

const STOP_WORDS =
  words(`a an the and or but if then so as of to in on at by for from with into onto about over under up down out off
  is are was were be been being am do does did done have has had having will would shall should can could may might must
  i me my we us our you your yours he him his she her it its they them their this that these those there here
  what which who whom whose when where why how not no nor yes too very just also any some all each both such than
  please let get got s t via per more most other same own only now still already well one
  и в во на с со к ко по о об от до из у за для при про под над через а но или либо же ли бы б не ни нет да то это этот эта эти
  этого этой этом этому этим этих эту тот та те того той том тем тех так такой такие как что чтобы если когда где куда почему кто чем
  я мы вы он она оно они меня мне мной нас нам нами вас вам вами его ее их ему ей им ним ней них него нее ними
  мой моя мое мои моего моей моем мою моих наш наша наше наши нашего нашей нашем нашу наших нашим ваш ваша ваше ваши вашего вашей вашем вашу ваших вашему вашим
  свой своя свое свои своего своей своем свою своих себя быть был была было были будет будут буду будем есть уже еще тоже также только
  все весь вся всех всем всего очень там тут здесь вот ну пожалуйста можно нужно надо необходимо может можете могут могу можем который которая которое которые которого которой котором которую которых`);

export const isStopWord = (word: string): boolean => STOP_WORDS.has(word);

/** Russian stems are cut short, since the stemmer leaves the suffixes that tell a verb from its noun. */
export function rootOf(word: string): string {
  const stem = stemOf(word);
  return word.charCodeAt(0) > 0x400 ? stem.slice(0, 6) : stem;
}

export const contentRoots = (tokens: readonly Token[]): string[] =>
  tokens.filter(({ word }) => !STOP_WORDS.has(word)).map(({ word }) => rootOf(word));

/** The indexes of the sentence's words that deny something. */
export function negations(sentence: Sentence): number[] {
  const found: number[] = [];
  sentence.tokens.forEach(({ word }, i) => {
    if (NEGATIONS.has(word)) found.push(i);
  });
  if (found.length === 0) return found;
  const empty = new Set(
    EMPTY_NEGATION.all(sentence).flatMap(({ from, to }) => Array.from({ length: to - from }, (_, i) => from + i)),
  );
  return found.filter((i) => !empty.has(i));
}

const REACH = 9;
const DENIED_AFTER = wordList({
  en: "is|are|was|were|will|would ? not, isnt",
  ru: "не нужно|надо|нужен|нужна|нужны|требуется|требуются|стоит|следует|получится|выйдет|можем|сможем|могу|смогу|будем|вправе|положен*|предусмотрен*|производится|осуществляется|подлеж*, нельзя, невозмож*",
});

/** True when a negative word stands in or shortly before the match within its clause, or the clause goes on to deny it. */
export function isNegated(sentence: Sentence, match: Match): boolean {
  const near = around(sentence, match);
  const { tokens } = near.sentence;
  const { from, to } = near.match;
  const denies = (i: number): boolean =>
    i < to && (i >= from || (from - i <= REACH && tokens[i]?.clause === tokens[from]?.clause));
  const deniesAfter = (later: Match): boolean =>
    later.from >= to && later.from - to <= 6 && tokens[later.from]?.clause === tokens[to - 1]?.clause;
  return negations(near.sentence).some(denies) || DENIED_AFTER.all(near.sentence).some(deniesAfter);
}

/** The words near a match, so that the work for each match does not grow with its sentence. */
export function around(sentence: Sentence, match: Match, reach = 15): { sentence: Sentence; match: Match } {
  const start = Math.max(0, match.from - reach);
  return {
    sentence: { ...sentence, tokens: sentence.tokens.slice(start, match.to + reach) },
    match: { ...match, from: match.from - start, to: match.to - start },
  };
}

/** The part of the sentence that is in the same clauses as the match. */
export function clauseOf(sentence: Sentence, match: Match): Sentence {
  const [first = 0, last = 0] = [sentence.tokens[match.from]?.clause, sentence.tokens[match.to - 1]?.clause];
  return {
    ...sentence,
    tokens: around(sentence, match, 30).sentence.tokens.filter(({ clause }) => clause >= first && clause <= last),
  };
}

/** The words of the sentence from one index to another. */
export const partOf = (sentence: Sentence, from: number, to?: number): Sentence => ({
  ...sentence,
  tokens: sentence.tokens.slice(Math.max(0, from), to),
});

export const isConditional = (sentence: Sentence): boolean => CONDITION.has(sentence);

export const isHedged = (sentence: Sentence): boolean => HEDGE.has(sentence);
