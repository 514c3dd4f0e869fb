import { figuresIn } from "../../shared/reading/text/figures.ts";
import { contentRoots } from "../../shared/reading/text/grammar.ts";
import type { Literal } from "../../shared/reading/text/literals.ts";
import type { Quantity } from "../../shared/reading/text/quantities.ts";
import type { Sentence } from "../../shared/reading/text/sentences.ts";
import { isCommitment, isInstruction } from "../../shared/reading/text/steps.ts";
import type { Token } from "../../shared/reading/text/tokens.ts";
import { packPhrases, type WordList } from "../../shared/reading/text/word-list.ts";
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
const COURTESY = packPhrases("claims.courtesy");

/** Says that the writer lacks the answer. */
const NOT_KNOWN = packPhrases("claims.not_known");

/** The writer's own next move, or a request to write back. */
const CORRESPONDENCE = packPhrases("claims.correspondence");

/** Advice that is right for anyone. */
const SAFETY = packPhrases("claims.safety");

/** Words that frame an answer and carry none of it. */
const FRAMING = packPhrases("claims.framing");

function without(sentence: Sentence, list: WordList, wholeClause: boolean): Sentence {
  const matches = list.all(sentence);
  if (matches.length === 0) return sentence;
  const dropped = new Set(matches.flatMap(({ from, to }) => sentence.tokens.slice(from, to)));
  const clauses = new Set(wholeClause ? [...dropped].map(({ clause }) => clause) : []);
  return { ...sentence, tokens: sentence.tokens.filter((token) => !dropped.has(token) && !clauses.has(token.clause)) };
}

const ASKS = packPhrases("claims.asks");
const ANSWERS = packPhrases("claims.answers");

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
