import type { Outcome } from "../shared/domain/failure.ts";
import type { Issue } from "../shared/domain/issue.ts";
import type { ContextOutput } from "../shared/domain/stage-outputs.ts";
import type { Check } from "../shared/domain/submission.ts";
import type { Verdict } from "../shared/domain/verdict.ts";
import type { Config } from "../shared/policy/config.ts";
import { draftOf } from "../shared/reading/ticket/draft.ts";
import type { StageInput, TextWork } from "../shared/runtime/stage.ts";
import { aggregator } from "./aggregator/aggregator.ts";
import type { Read } from "./context/context.ts";
import { knowledgeQueryOf, readContext } from "./context/context.ts";
import { claimsToRead, ground } from "./grounding/grounding.ts";
import { router } from "./router/router.ts";
import type { Rule } from "./rules/rule.ts";
import { type RulesTools, rules } from "./rules/rules.ts";
import { readAnswer, type ScorerTools, writeRequest } from "./scorer/judging.ts";
import { rubricOf } from "./scorer/rubric.ts";
import { builtin } from "./scorer/scorer.ts";
import type { Contracts } from "./validator/contracts.ts";
import { checkOutput, checkRepair, type ValidatorTools } from "./validator/validator.ts";

interface Previewed {
  check: Check;
  gathered: Omit<ContextOutput, keyof Read>;
}

const done = <T>(value: T): Outcome<T> => ({ ok: true, value });

/** All six stages with no model, as one piece of work, so that they share their readings of the text. */
export const judgeAtOnce: TextWork<Previewed, Verdict, RulesTools> = ({ check, gathered }, tools) => {
  const read = readContext({ request: check.request, loaded: gathered.loaded }, tools);
  const forRules = { check, context: done({ ...read, ...gathered }) };
  const forGrounding = { ...forRules, rules: done(rules(forRules, tools)) };
  const forScorer = { ...forGrounding, grounding: done(ground({ input: forGrounding }, tools)) };
  const forAggregator = { ...forScorer, scorer: done(builtin(forScorer, tools.config, null)) };
  return router({ ...forAggregator, aggregator: done(aggregator(forAggregator, tools)) }, tools).verdict;
};

/** All that may run in another thread, which finds each by its name. */
export const TEXT_WORK = {
  knowledgeQueryOf,
  readContext,
  rules,
  claimsToRead,
  ground,
  writeRequest,
  readAnswer,
  router,
  judgeAtOnce,
  checkOutput,
  checkRepair,
};

export type Tools = RulesTools & ScorerTools & ValidatorTools & { config: Config };

/** What text work needs beside its input. */
export function toolsOf(config: Config, catalog: readonly Rule[], contracts: () => Contracts): Tools {
  function recheck(revision: string, { check, context }: StageInput<"scorer">): Issue[] {
    const { plain, language } = draftOf(revision);
    const revised = {
      check: { ...check, request: { ...check.request, draft_reply: revision } },
      context: context.ok
        ? { ...context, value: { ...context.value, draft: plain, draft_language: language } }
        : context,
    };
    return [...rules(revised, { config, catalog }).issues, ...ground({ input: revised }, { config }).issues];
  }
  return { config, catalog, contracts, rubric: rubricOf(config.prompts.judge), recheck };
}
