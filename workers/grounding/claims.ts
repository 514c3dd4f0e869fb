import { figuresIn } from "../../shared/reading/text/figures.ts";
import { contentRoots } from "../../shared/reading/text/grammar.ts";
import type { Literal } from "../../shared/reading/text/literals.ts";
import type { Quantity } from "../../shared/reading/text/quantities.ts";
import type { Sentence } from "../../shared/reading/text/sentences.ts";
import { isCommitment, isInstruction } from "../../shared/reading/text/steps.ts";
import type { Token } from "../../shared/reading/text/tokens.ts";
import { type WordList, wordList } from "../../shared/reading/text/word-list.ts";
import { assertionsIn } from "../../shared/reading/ticket/status.ts";

/** A sentence that needs a source. */
export interface Statement {
  sentence: Sentence;
  /** The sentence without its courtesies. */
  core: Sentence;
  quantities: Quantity[];
  literals: Literal[];
  isInstruction: boolean;
}

/** A clause that holds one of these says nothing that a source could bear out. */
const COURTESY = wordList({
  en: `^hi|hello|hey|dear|greetings|welcome|sure|certainly|absolutely|okay|ok|great|perfect|congratulations|cheers|enjoy|oh|thanks, good morning|afternoon|evening|news|catch|question|luck, of course, no problem|worries, not worry, thank you|for, thanks for,
    apolog*, sorry about|to|for|that, i|we ? ? understand|appreciate|hope|realise|realize|value, happy|glad|pleased|delighted to|that|it|you|we, lovely|great|good|wonderful|nice to hear|know, have a ? day|trip|evening|weekend|stay|one|time|flight, frustrat*|disappoint*|inconvenien*|annoying|stressful,
    let me|us know, feel free, not hesitate, anything else, any ? ? questions, further assistance|help, here to help, here is|are ? what|how|the|some|a, as follows, you are ? right|welcome, look forward, reach out, get in touch`,
  ru: `здравствуй*|привет|приветству*|уважаем*|спасибо|благодар*|извин*|прости*|жаль|сожале*|понима*|рад|рада|рады|надеемся|надеюсь|желаем|желаю|поздравля*|удачи|обращайтесь|неудобств*|неприятн*|обидно, ^здорово|замечательно|конечно|хорошо|отлично|ок|ага|готово|супер,
    добрый|доброе|доброго день|вечер|утро|дня, хорошего|приятного|приятной|всего ? дня|вечера|доброго|пути|игры|аппетита|просмотра|поездки, не переживай*|волнуй*|беспокой*, будут|возникнут|остались|появятся|останутся ? вопросы, давайте, вы правы, по порядку, хорошие новости, на связи`,
});

/** Says that the writer lacks the answer. */
const NOT_KNOWN = wordList({
  en: `i|we ? not ? know|have|see|find|sure|aware|able|confirm|say|tell|answer|provide|access|determine, unable to answer|find|confirm|determine|provide, passage*|document*|source*|context|information ... not ? provide*|mention*|contain*|specif*|include*|say|state*|give*, no ? information|mention|details, rather not guess`,
  ru: "не знаю|вижу|располага*, нет ? ? информации|данных|сведений, информации|данных|сведений ... нет, не могу|можем ? сказать|подтвердить|ответить|назвать, гадать",
});

/** The writer's own next move, or a request to write back. */
const CORRESPONDENCE = wordList({
  en: `will .. write|reply|respond|answer|update|follow|check|look|ask|investigate|review|call|ring|email|message|tell|let|pass|forward|escalate|chase|trace|contact|confirm|find|help|keep|share|touch|take|go|sort|dig|raise, get|come|be back to|with, i|we .. passing|passed|forwarding|forwarded|escalating|escalated|alerting|checking|looking|asked|asking|raised|flagged|handing|handed|raising|bringing|getting, let me,
    reply|write|message|tell|contact|ping ? here|us|me|back, reach|call|ring|phone|email us|me, reply to|with, send|give|drop me|us, please ? provide|share|confirm|specify, i ? need, close this|the ticket, mark|marking .. solved|resolved|closed`,
  ru: `позвоните|звоните нам|мне, напишите|пишите|ответьте|пришлите|сообщите|уточните|подскажите|скиньте|приложите|дайте|опишите, проверю|проверим|уточню|уточним|передам|передадим|передаю|передал|передала|напишу|напишем|отвечу|ответим|ответит|сообщу|сообщим|вернусь|свяжусь|свяжемся|перезвоню|разберусь|разберемся|посмотрю|посмотрим|запрошу|выясню|помогу|поможем|подскажу|подскажем|подключаю|закрываю|отпишусь`,
});

/** Advice that is right for anyone. */
const SAFETY = wordList({
  en: "never|not ? share|send|paste|include|ask|give|tell .. password*|pin|code|codes|key|keys|token*|secret|cvc|card|them|it|anyone, keep .. to yourself, keep .. private|secret|safe",
  ru: "никому ... не сообща*|говорите|называйте|передавайте, не присылайте|сообщайте|отправляйте|называйте, присылать|сообщать|отправлять|называть ? ? не нужно|надо, никогда не спрашива*|запрашива*|прос*",
});

/** Words that frame an answer and carry none of it. */
const FRAMING = wordList({
  en: "based on .. passage*|information|context|document*|sources, according to ? ? passage*|document*|sources, passage|passages|step|steps 1|2|3|4|5|6|7|8|9|10, passage|passages, unfortunately|sorry|afraid|however|additionally|therefore|overall|actually|currently|indeed|definitely|simply|following, please note, it looks|seems|appears",
  ru: "к сожалению, обратите внимание, кроме того, таким образом, дело в том, например|просто|затем|далее|сначала|потом|сейчас",
});

function without(sentence: Sentence, list: WordList, wholeClause: boolean): Sentence {
  const matches = list.all(sentence);
  if (matches.length === 0) return sentence;
  const dropped = new Set(matches.flatMap(({ from, to }) => sentence.tokens.slice(from, to)));
  const clauses = new Set(wholeClause ? [...dropped].map(({ clause }) => clause) : []);
  return { ...sentence, tokens: sentence.tokens.filter((token) => !dropped.has(token) && !clauses.has(token.clause)) };
}

const ASKS = wordList({
  en: "^is|are|would|do|does|can|could|shall|may|will there|you|i|we|that, ^what|how|which|when ? else|can|would|many|do|may, ^anything",
  ru: "^хотите|желаете",
});
const ANSWERS = wordList({ en: "^yes|no|yep|nope", ru: "^да|нет" });

function statementOf(sentence: Sentence): Statement | undefined {
  const { quantities: figures, literals } = figuresIn(sentence);
  const isAside =
    sentence.isQuestion || ASKS.first(sentence)?.from === 0 || NOT_KNOWN.has(sentence) || SAFETY.has(sentence);
  const isOwnMove = CORRESPONDENCE.has(sentence);
  // A link is checked letter for letter, so its words are not weighed again.
  const links = literals.filter(({ kind }) => kind === "link");
  const isInLink = ({ start }: Token): boolean =>
    links.some(({ span: [from, to] }) => from <= start - sentence.span[0] && start - sentence.span[0] < to);
  const spoken = without({ ...sentence, tokens: sentence.tokens.filter((token) => !isInLink(token)) }, COURTESY, true);
  const core = isAside || isOwnMove ? { ...sentence, tokens: [] } : without(spoken, FRAMING, false);
  // A writer may name their own deadline, and no price or link of their own.
  const isOwnDeadline = ({ unit }: Quantity): boolean =>
    isOwnMove && (isCommitment(sentence) || unit === "") && unit !== "money" && unit !== "percent";
  const quantities = figures.filter((quantity) => (isAside ? quantity.unit === "money" : !isOwnDeadline(quantity)));
  const isHeading =
    sentence.text.endsWith(":") ||
    (core.tokens.length <= 3 && !/[.!]$/.test(sentence.text) && !isInstruction(sentence));
  const isName =
    !isInstruction(sentence) &&
    core.tokens.every(({ start }) => /\p{Lu}/u.test(sentence.text[start - sentence.span[0]] ?? "")) &&
    !ANSWERS.has(core);
  const saysSomething = !isHeading && !isName && (contentRoots(core.tokens).length >= 2 || ANSWERS.has(core));
  if (!saysSomething && quantities.length + literals.length === 0) return undefined;
  return {
    sentence,
    core: saysSomething || sentence.region !== "code" ? core : { ...core, tokens: [] },
    quantities,
    literals,
    isInstruction: isInstruction(sentence),
  };
}

/**
 * The sentences that need a source. Greetings, apologies, questions, offers of help and the writer's own commitments
 * need none. A plain instruction needs one only where `instructionsCount`.
 */
export function statementsOf(sentences: Sentence[], instructionsCount: boolean): Statement[] {
  return sentences
    .flatMap((sentence) => statementOf(sentence) ?? [])
    .filter(
      (statement) =>
        instructionsCount ||
        !statement.isInstruction ||
        assertionsIn(statement.sentence).length > 0 ||
        statement.quantities.length + statement.literals.length > 0,
    );
}
