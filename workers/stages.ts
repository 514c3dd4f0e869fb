import { z } from "zod";
import { connectModel } from "../shared/adapters/models/connect.ts";
import type { RecordedReplies } from "../shared/adapters/models/recorded-replies.ts";
import { memoized } from "../shared/basics/memoized.ts";
import { once } from "../shared/basics/once.ts";
import type { Counters } from "../shared/domain/ports/counters.ts";
import type { Meter } from "../shared/domain/ports/meter.ts";
import { SILENT_METER } from "../shared/domain/ports/meter.ts";
import type { Policies } from "../shared/domain/ports/policies.ts";
import type { RouterOutput } from "../shared/domain/stage-outputs.ts";
import type { Check, Run } from "../shared/domain/submission.ts";
import type { Role } from "../shared/domain/topology.ts";
import { ROLES, TOPOLOGY, VALIDATOR } from "../shared/domain/topology.ts";
import { ValidationResult } from "../shared/domain/validation.ts";
import type { Verdict } from "../shared/domain/verdict.ts";
import type { Config } from "../shared/policy/config.ts";
import { execute, localCount } from "../shared/runtime/executor.ts";
import { runInline, throughJson } from "../shared/runtime/inline.ts";
import type { Pipeline } from "../shared/runtime/pipeline.ts";
import type { Compute, Stages } from "../shared/runtime/stage.ts";
import { acceptCheck } from "../shared/runtime/submission.ts";
import { aggregator } from "./aggregator/aggregator.ts";
import type { ComputeWith } from "./compute.ts";
import { computeAside, computeInPlace, computeWithThreads } from "./compute.ts";
import { context, gather } from "./context/context.ts";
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
import { judgeAtOnce, toolsOf } from "./text-work.ts";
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

type PortsOf = (config: Config, run: Run) => Run & { config: Config; compute: Compute<Tools> };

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
  const portsWith =
    (computeWith: ComputeWith): PortsOf =>
    (config, run) => ({ ...run, config, compute: computeWith(toolsUnder(config), run.signal) });
  const [portsOf, portsAside] = [portsWith(computeWith), portsWith(computeAside())];

  const stagesWith = (config: Config, portsOf: PortsOf): Stages => ({
    context: (input, run) => context(input, { ...portsOf(config, run), meter, ...ports.loaders() }),
    rules: (input, run) => portsOf(config, run).compute(rules, input),
    grounding: (input, run) => grounding(input, { ...portsOf(config, run), localModel: ports.localModel() }),
    scorer: (input, run) =>
      scorer(input, {
        ...portsOf(config, run),
        model: config.environment.DRAFTGATE_MODEL ? ports.model() : undefined,
        rubric: toolsUnder(config).rubric,
      }),
    aggregator: (input) => aggregator(input, { config }),
    router: (input, run) => portsOf(config, run).compute(router, input),
  });
  const stagesUnder = memoized((config: Config) => stagesWith(config, portsOf));
  const conclude: Pipeline["conclude"] = (check, routed, config) =>
    routed?.ok ? routed.value : lastResort(check, routed?.reason ?? "deadline", config);
  const giveUpValidation: Pipeline["giveUpValidation"] = (validation, reason) =>
    failedResult(validation, reason, ports.contracts().find(validation.request.contract)[0]);

  /** The stages as a gateway runs them, which has no local model. */
  const stagesHere = (config: Config, portsOf: PortsOf): Stages => ({
    ...stagesWith(config, portsOf),
    grounding: (input, run) => portsOf(config, run).compute(ground, { input }),
  });

  const checkHere = async (check: Check, config: Config, stages: Stages, counted: Meter): Promise<RouterOutput> =>
    conclude(check, (await runInline(stages, throughJson(check), counted)).router, config);

  return {
    stagesUnder,
    knowledge: async () => (isUsed(USED_BY.loaders) ? ports.loaders().knowledge.report() : []),
    conclude,
    recheck: async (input, config) => checkHere(acceptCheck(input, config), config, stagesHere(config, portsOf), meter),
    async tryOut(input, config) {
      const withNoEndpoint: Stages["context"] = (input, run) =>
        context(input, { ...portsOf(config, run), ...ports.loaders(), meter, loadEndpoints: async () => [] });
      const stages = { ...stagesHere(config, portsOf), context: withNoEndpoint };
      return checkHere(acceptCheck(input, config), config, stages, SILENT_METER);
    },
    async preview(check, config, usesModel) {
      if (usesModel) return (await checkHere(check, config, stagesHere(config, portsAside), SILENT_METER)).verdict;
      async function work(run: Run): Promise<Verdict> {
        const aside = portsAside(config, run);
        const gathered = await gather(check.request, { ...aside, ...ports.loaders(), meter });
        return aside.compute(judgeAtOnce, { check, gathered });
      }
      const { deadline_at } = check;
      const execution = { name: "preview", work, output: z.custom<Verdict>(), deadline_at, countRequest: localCount() };
      const outcome = await execute(
        { ...execution, timeout_ms: TOPOLOGY.context.timeout_ms },
        { ...SILENT_METER, fault: meter.fault },
      );
      return outcome.ok ? outcome.value : lastResort(check, outcome.reason, config).verdict;
    },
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
