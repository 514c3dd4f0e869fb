import type { Issue } from "../shared/domain/issue.ts";
import type { Config } from "../shared/policy/config.ts";
import { draftOf } from "../shared/reading/ticket/draft.ts";
import type { StageInput } from "../shared/runtime/stage.ts";
import { knowledgeQueryOf, readContext } from "./context/context.ts";
import { claimsToRead, ground } from "./grounding/grounding.ts";
import { router } from "./router/router.ts";
import type { Rule } from "./rules/rule.ts";
import { type RulesTools, rules } from "./rules/rules.ts";
import { readAnswer, type ScorerTools, writeRequest } from "./scorer/judging.ts";
import { rubricOf } from "./scorer/rubric.ts";
import type { Contracts } from "./validator/contracts.ts";
import { checkOutput, checkRepair, type ValidatorTools } from "./validator/validator.ts";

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
