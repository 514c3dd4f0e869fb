import { connectModel } from "../shared/adapters/models/connect.ts";
import type { RecordedReplies } from "../shared/adapters/models/recorded-replies.ts";
import { memoized } from "../shared/basics/memoized.ts";
import { once } from "../shared/basics/once.ts";
import type { Counters } from "../shared/domain/ports/counters.ts";
import type { Meter } from "../shared/domain/ports/meter.ts";
import { SILENT_METER } from "../shared/domain/ports/meter.ts";
import type { Policies } from "../shared/domain/ports/policies.ts";
import type { RouterOutput } from "../shared/domain/stage-outputs.ts";
import type { Run } from "../shared/domain/submission.ts";
import type { Role } from "../shared/domain/topology.ts";
import { ROLES, VALIDATOR } from "../shared/domain/topology.ts";
import { ValidationResult } from "../shared/domain/validation.ts";
import type { Config } from "../shared/policy/config.ts";
import { execute } from "../shared/runtime/executor.ts";
import { runInline, throughJson } from "../shared/runtime/inline.ts";
import type { Pipeline } from "../shared/runtime/pipeline.ts";
import type { Compute, Stages } from "../shared/runtime/stage.ts";
import { acceptCheck } from "../shared/runtime/submission.ts";
import { aggregator } from "./aggregator/aggregator.ts";
import { computeInPlace, computeWithThreads } from "./compute.ts";
import { context } from "./context/context.ts";
import { createEndpointLoader } from "./context/endpoints.ts";
import { createKnowledgeBases } from "./context/knowledge/knowledge-base.ts";
import { ground, grounding } from "./grounding/grounding.ts";
import { createLocalModel } from "./grounding/local-model.ts";
import { lastResort, router } from "./router/router.ts";
import { CATALOG } from "./rules/catalog.ts";
import type { Rule } from "./rules/rule.ts";
import { rules } from "./rules/rules.ts";
import { scorer } from "./scorer/scorer.ts";
import type { Tools } from "./text-work.ts";
import { toolsOf } from "./text-work.ts";
import type { ContractDefinition } from "./validator/contract.ts";
import { loadContracts } from "./validator/contracts.ts";
import { failedResult } from "./validator/result.ts";
import { acceptValidation, validate } from "./validator/validator.ts";

export interface Extensions {
  /** Rules to run after the built-in ones. */
  rules?: readonly Rule[];
  /** Contracts beside those in the config folder. */
  contracts?: readonly ContractDefinition[];
  /** Recorded model replies. */
  recordings?: RecordedReplies;
  /** Reads the files that leads have added to knowledge bases. */
  uploads?: Pick<Policies, "articles">;
}

/** The ports that cost something to build, and the roles that use each. The gateway checks a reviewer's edit itself. */
const USED_BY = {
  model: ["gateway", "scorer", "validator"],
  localModel: ["grounding"],
  loaders: ["gateway", "context"],
  contracts: ["gateway", "validator", "sweeper"],
} satisfies Record<string, Role[]>;

/** Builds the ports of these roles, and hands each stage its own. A bad setting throws here, before any work. */
export function wirePipeline(
  config: Config,
  counters: Counters,
  meter: Meter,
  extensions: Extensions = {},
  roles: readonly Role[] = ROLES,
): Pipeline {
  const ports = {
    model: once(() => connectModel(config, counters, meter, extensions.recordings)),
    localModel: once(() => createLocalModel(config)),
    loaders: once(() => ({
      loadEndpoints: createEndpointLoader(config),
      knowledge: createKnowledgeBases(config, extensions.uploads),
    })),
    contracts: once(() => loadContracts(config.folder, extensions.contracts)),
  };
  const isUsed = (users: Role[]): boolean => users.some((role) => roles.includes(role));
  for (const [name, users] of Object.entries(USED_BY)) if (isUsed(users)) ports[name as keyof typeof ports]();
  const catalog = [...CATALOG, ...(extensions.rules ?? [])];

  const computeWith =
    extensions.rules?.length || extensions.contracts?.length
      ? computeInPlace
      : computeWithThreads(() => (isUsed(USED_BY.contracts) ? ports.contracts().files : []));
  const toolsUnder = memoized((config: Config) => toolsOf(config, catalog, ports.contracts));
  const portsOf = (config: Config, run: Run): Run & { config: Config; compute: Compute<Tools> } => ({
    ...run,
    config,
    compute: computeWith(toolsUnder(config), run.signal),
  });

  const stagesUnder = memoized(
    (config: Config): Stages => ({
      context: (input, run) => context(input, { ...portsOf(config, run), meter, ...ports.loaders() }),
      rules: (input, run) => portsOf(config, run).compute(rules, input),
      grounding: (input, run) => grounding(input, { ...portsOf(config, run), localModel: ports.localModel() }),
      scorer: (input, run) =>
        scorer(input, {
          ...portsOf(config, run),
          model: config.environment.DRAFTGATE_MODEL ? ports.model() : undefined,
          rubric: toolsUnder(config).rubric,
        }),
      aggregator: (input, run) => aggregator(input, { ...run, config }),
      router: (input, run) => portsOf(config, run).compute(router, input),
    }),
  );
  const conclude: Pipeline["conclude"] = (check, routed, config) =>
    routed?.ok ? routed.value : lastResort(check, routed?.reason ?? "deadline", config);
  const giveUpValidation: Pipeline["giveUpValidation"] = (validation, reason) =>
    failedResult(validation, reason, ports.contracts().find(validation.request.contract)[0]);

  async function checkHere(
    input: unknown,
    config: Config,
    counted: Meter,
    own: Partial<Stages> = {},
  ): Promise<RouterOutput> {
    const check = throughJson(acceptCheck(input, config));
    const stages: Stages = {
      ...stagesUnder(config),
      grounding: (input, run) => portsOf(config, run).compute(ground, { input }),
      ...own,
    };
    return conclude(check, (await runInline(stages, check, counted)).router, config);
  }

  return {
    stagesUnder,
    knowledge: async () => (isUsed(USED_BY.loaders) ? ports.loaders().knowledge.report() : []),
    conclude,
    recheck: (input, config) => checkHere(input, config, meter),
    tryOut: (input, config) =>
      checkHere(input, config, SILENT_METER, {
        context: (input, run) =>
          context(input, { ...portsOf(config, run), ...ports.loaders(), meter, loadEndpoints: async () => [] }),
      }),
    acceptCheck,
    acceptValidation: (input) => acceptValidation(input, { config, contracts: ports.contracts() }),
    async validate(validation, countRequest) {
      const work = (run: Run): Promise<ValidationResult> =>
        validate(validation, { ...portsOf(config, run), model: ports.model(), meter });
      const outcome = await execute(
        {
          name: "validator",
          work,
          output: ValidationResult,
          timeout_ms: VALIDATOR.timeout_ms,
          deadline_at: validation.deadline_at,
          countRequest,
        },
        meter,
      );
      return outcome.ok ? outcome.value : giveUpValidation(validation, outcome.reason);
    },
    giveUpValidation,
  };
}
