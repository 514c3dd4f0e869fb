import { packPhrases } from "../../shared/reading/text/word-list.ts";
import type { Statement } from "./claims.ts";
import { BINDING } from "./claims.ts";
import type { Evidence } from "./evidence.ts";
import { isLight, meaningsOf } from "./vocabulary.ts";
/** Where a statement has rare words that the evidence lacks. In a long reply, that tells an invented rule from small talk. */
export interface OwnWords {
  /** The count of rare missing words, where it lays down a rule, and where it is personal talk. */
  missing_in_rule: number;
  missing_in_talk: number;
  /** The most rare words that one of its clauses lacks, which shows a condition that was added to a true sentence. */
  missing_in_clause: number;
}

const LAYS_DOWN_A_RULE = packPhrases("claims.lays_down_a_rule");
const TALK = packPhrases("claims.talk");

export function ownWordsOf(statement: Statement, evidence: Evidence): OwnWords {
  const isRareAndMissing = (root: string): boolean =>
    !/\d/.test(root) && !evidence.postings.has(root) && !evidence.mentioned.has(root) && !isLight(root);
  const byClause = new Map<number, number>();
  for (const token of statement.core.tokens)
    if (meaningsOf([token]).some(isRareAndMissing)) byClause.set(token.clause, (byClause.get(token.clause) ?? 0) + 1);
  const isRule = LAYS_DOWN_A_RULE.has(statement.sentence) || BINDING.has(statement.sentence);
  const isTalk = !isRule && (statement.sentence.text.endsWith("!") || TALK.has(statement.sentence));
  const rare = [...byClause.values()].reduce((sum, count) => sum + count, 0);
  return {
    missing_in_rule: Number(isRule) * Math.log1p(rare),
    missing_in_talk: Number(isTalk) * Math.log1p(rare),
    missing_in_clause: Math.log1p(Math.max(0, ...byClause.values())),
  };
}
