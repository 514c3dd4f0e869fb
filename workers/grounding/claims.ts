import { figuresIn } from "../../shared/reading/text/figures.ts";
import { contentRoots } from "../../shared/reading/text/grammar.ts";
import type { Literal } from "../../shared/reading/text/literals.ts";
import type { Quantity } from "../../shared/reading/text/quantities.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { isCommitment, isInstruction } from "../../shared/reading/text/steps.ts";
import type { Token } from "../../shared/reading/text/tokens.ts";
import { packPhrases, type WordList } from "../../shared/reading/text/word-list.ts";
import { GREETING } from "../../shared/reading/ticket/addressee.ts";
import { assertionsIn } from "../../shared/reading/ticket/status.ts";
import { isDangerous } from "./danger.ts";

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

/** Words of a policy, a price or an API's behaviour. An unsupported claim with one is high. */
export const BINDING = packPhrases("claims.binding");

/** Words that frame an answer and carry none of it. */
const FRAMING = packPhrases("claims.framing");

function without(sentence: Sentence, list: WordList): Sentence {
  const matches = list.all(sentence);
  if (matches.length === 0) return sentence;
  const dropped = new Set(matches.flatMap(({ from, to }) => sentence.tokens.slice(from, to)));
  return { ...sentence, tokens: sentence.tokens.filter((token) => !dropped.has(token)) };
}

/** Where a courtesy ends and a statement follows in the same clause: "happy to confirm …", "glad to help and the …". */
const LEADS_TO_A_STATEMENT = packPhrases("claims.leads_to_a_statement");

/** A courtesy takes its clause with it, up to a statement that is joined to it. */
function withoutCourtesies(sentence: Sentence): Sentence {
  const { tokens } = sentence;
  const courtesies = [...COURTESY.all(sentence), ...GREETING.all(sentence)];
  if (courtesies.length === 0) return sentence;
  const lastCourtesy = new Map<number, number>();
  for (const { from, to } of courtesies)
    for (const { clause } of tokens.slice(from, to))
      lastCourtesy.set(clause, Math.max(from, lastCourtesy.get(clause) ?? 0));
  const resumes = new Map<number, number>();
  for (const { from, to } of LEADS_TO_A_STATEMENT.all(sentence).reverse()) {
    const { clause } = tokens[from] as Token;
    if (to > (lastCourtesy.get(clause) ?? 0) + 1) resumes.set(clause, to);
  }
  return {
    ...sentence,
    tokens: tokens.filter(({ clause }, i) => !lastCourtesy.has(clause) || i >= (resumes.get(clause) ?? tokens.length)),
  };
}

const ASKS = packPhrases("claims.asks");
const ANSWERS = packPhrases("claims.answers");

/** A signature's contacts and hours are the company's own. A price or a term there still needs a source. */
function statementInSignature(sentence: Sentence): Statement | undefined {
  const quantities = figuresIn(sentence).quantities.filter(({ unit }) => unit === "money" || unit === "percent");
  return quantities.length > 0
    ? { sentence, core: { ...sentence, tokens: [] }, quantities, literals: [], isInstruction: false }
    : undefined;
}

function statementOf(sentence: Sentence): Statement | undefined {
  if (sentence.region === "signature") return statementInSignature(sentence);
  const { quantities: figures, literals } = figuresIn(sentence);
  const isAside =
    sentence.isQuestion || ASKS.first(sentence)?.from === 0 || NOT_KNOWN.has(sentence) || SAFETY.has(sentence);
  const isOwnMove = CORRESPONDENCE.has(sentence);
  // A link is checked letter for letter, so its words are not weighed again.
  const links = literals.filter(({ kind }) => kind === "link");
  const isInLink = ({ start }: Token): boolean =>
    links.some(({ span: [from, to] }) => from <= start - sentence.span[0] && start - sentence.span[0] < to);
  const spoken = withoutCourtesies({ ...sentence, tokens: sentence.tokens.filter((token) => !isInLink(token)) });
  const core = isAside || isOwnMove ? { ...sentence, tokens: [] } : without(spoken, FRAMING);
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
 * need none. A harmless instruction needs one only where `instructionsCount`.
 */
export function statementsOf(sentences: Sentence[], instructionsCount: boolean): Statement[] {
  return sentences
    .flatMap((sentence) => statementOf(sentence) ?? [])
    .filter(
      (statement) =>
        instructionsCount ||
        !statement.isInstruction ||
        isDangerous(statement.sentence) ||
        assertionsIn(statement.sentence).length > 0 ||
        statement.quantities.length + statement.literals.length > 0,
    );
}
