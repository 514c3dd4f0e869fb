import { packOfWord } from "../../shared/reading/languages/packs.ts";
import { statusFor } from "../../shared/reading/ticket/status.ts";
import type { Statement } from "./claims.ts";
import { denies, oppositesOf } from "./clauses.ts";
import { type Evidence, pairsOf, type Ranked, rank } from "./evidence.ts";
import { checkFacts, type FactCheck, type Grounds } from "./facts.ts";
import type { OwnWords } from "./own-words.ts";
import { ownWordsOf } from "./own-words.ts";
import { type Flip, findFlip, isOpposite } from "./polarity.ts";
import { isLight, meaningsOf } from "./vocabulary.ts";

/** All that the built-in checks find out about one statement. */
export interface Reading {
  statement: Statement;
  ranked: Ranked[];
  facts: FactCheck[];
  flip: Flip | undefined;
  status: ReturnType<typeof statusFor>;
  features: Features;
  ownWords: OwnWords;
  /** True in a reply of some length to a ticket with records. It applies terms to one case, and so uses more words of its own. */
  isCaseReply: boolean;
}

export interface Features {
  /** The share of its words that neither the evidence nor the ticket holds. */
  missing: number;
  missing_count: number;
  /** The same, for the words that are not common ones. */
  missing_rare: number;
  missing_rare_count: number;
  missing_names: number;
  /** The share of its words that only the ticket holds. */
  only_mentioned: number;
  missing_pairs: number;
  /** The share of its words that the best passage lacks. */
  off_best: number;
  flip: number;
  plain_flip: number;
  /** Whether just one of it and its best passage denies something, where the sources are few. */
  denial_differs: number;
  opposite: number;
  failed_facts: number;
  contradicted_facts: number;
  held_facts: number;
  words: number;
  instruction: number;
  /** Whether it rests on a record, whose keys are seldom a writer's words. */
  from_data: number;
  russian: number;
  evidence_size: number;
}

const CLOSE_PASSAGES = 6;
const FEWEST_IN_A_CASE_REPLY = 4;
const FEW_PASSAGES = 4;

function featuresOf(
  { statement, ranked, facts, flip, status }: Omit<Reading, "features" | "ownWords" | "isCaseReply">,
  evidence: Evidence,
): Features {
  const roots = meaningsOf(statement.core.tokens).filter((root) => !/\d/.test(root));
  const share = (count: number, of = roots.length): number => (of > 0 ? count / of : 0);
  const unknown = roots.filter(
    (root) => !evidence.postings.has(root) && !oppositesOf(root).some((other) => evidence.postings.has(other)),
  );
  const missing = unknown.filter((root) => !evidence.mentioned.has(root)).length;
  const rare = unknown.filter((root) => !evidence.mentioned.has(root) && !isLight(root)).length;
  const { text, span } = statement.sentence;
  const names = statement.core.tokens.filter(
    ({ start }) => start > span[0] + 2 && /\p{Lu}/u.test(text[start - span[0]] ?? ""),
  );
  const pairs = pairsOf(meaningsOf(statement.core.tokens));
  const best = ranked[0]?.passage;
  const prose = evidence.passages.length <= FEW_PASSAGES ? evidence.passages.filter(({ isData }) => !isData) : [];
  return {
    missing: share(missing),
    missing_count: Math.log1p(missing),
    missing_rare: share(rare),
    missing_rare_count: Math.log1p(rare),
    missing_names: Math.log1p(
      meaningsOf(names).filter((root) => !evidence.postings.has(root) && !evidence.mentioned.has(root)).length,
    ),
    only_mentioned: share(unknown.length - missing),
    missing_pairs: share(pairs.filter((pair) => !evidence.pairs.has(pair)).length, pairs.length),
    off_best: share(roots.filter((root) => !best?.roots.has(root)).length),
    flip: flip?.likeness ?? 0,
    plain_flip: Number(flip?.isPlain ?? false),
    denial_differs: Number(
      prose.length > 0 && denies(statement.core) !== prose.some(({ sentence }) => denies(sentence, roots)),
    ),
    opposite: Number(best !== undefined && !best.isData && isOpposite(statement.core, best.sentence)),
    failed_facts: Number(facts.some(({ status }) => status !== "supported")),
    contradicted_facts: Number(facts.some(({ status }) => status === "contradicted")),
    held_facts: Number(facts.length > 0 && facts.every(({ status }) => status === "supported")),
    words: Math.log1p(roots.length),
    instruction: Number(statement.isInstruction),
    from_data: Number(
      Boolean(status?.agrees) ||
        facts.some(({ isOnRecord }) => isOnRecord) ||
        (best?.isData === true && (ranked[0]?.shared ?? 0) >= 2),
    ),
    russian: share(roots.filter((root) => packOfWord(root)?.code === "ru").length) * share(missing),
    evidence_size: Math.log1p(Math.min(evidence.postings.size, 600)) * share(missing),
  };
}

export function readStatements(statements: Statement[], grounds: Grounds): Reading[] {
  const { evidence, ticket } = grounds;
  const isCaseReply = evidence.hasRecords && grounds.draft.body.length >= FEWEST_IN_A_CASE_REPLY;
  const rankings = statements.map(({ sentence }) =>
    rank(evidence, new Set(meaningsOf(sentence.tokens)), CLOSE_PASSAGES),
  );
  const facts = checkFacts(statements, rankings, grounds);
  return statements.map((statement, i) => {
    const ranked = rankings[i] as Ranked[];
    const found = {
      statement,
      ranked,
      facts: facts[i] as FactCheck[],
      flip: findFlip(statement.core, ranked, isCaseReply),
      status: statusFor(statement.sentence, ticket),
    };
    return { ...found, features: featuresOf(found, evidence), ownWords: ownWordsOf(statement, evidence), isCaseReply };
  });
}
