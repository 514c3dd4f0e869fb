import { setImmediate as nextTurn } from "node:timers/promises";
import { hashOf } from "../../shared/basics/hash.ts";
import { inOrder } from "../../shared/basics/in-order.ts";
import type { Texts } from "../../shared/domain/ports/audit-log.ts";
import type { Decision, Verdict } from "../../shared/domain/verdict.ts";
import type { EvalCase } from "../../shared/evaluation/eval-case.ts";
import { redactedIn } from "../../shared/evaluation/eval-case.ts";
import { storedCase, withoutKnowledge } from "../../shared/evaluation/stored-case.ts";
import type { Config } from "../../shared/policy/config.ts";
import { withoutModel } from "../../shared/policy/config.ts";
import { storedRequest } from "../../shared/reading/ticket/stored-request.ts";
import type { ServicePorts } from "./services.ts";

/** A draft that was checked before, in traffic or in a trial. `path` is its page. */
export interface PastDraft extends Pick<EvalCase, "request" | "accepts"> {
  path: string;
  verdict: Verdict;
}

export interface Difference {
  draft: PastDraft;
  from: Decision;
  to: Decision;
  added: string[];
  removed: string[];
}

/** What a change of the policy would do. */
export interface PolicyPreview {
  drafts: number;
  /** Those that would newly be sent come first. */
  differences: Difference[];
  /** The profiles whose certificate, or whose sample for one, would be void. */
  voided: { certificates: string[]; samples: string[] };
}

/** So many past drafts are checked again. Each costs a request when the model is asked. */
export const PREVIEWED = { without_model: 200, with_model: 50 };

/** A draft whose secret was overwritten cannot be checked again, and stays blocked under any policy. */
export function pastDraftOf(path: string, texts: Texts, accepts: Decision[]): PastDraft[] {
  const request = storedRequest(withoutKnowledge(texts)?.stored ?? {});
  return request && redactedIn(texts.verdict).length === 0
    ? [{ path, request: { ...request, sla_due_at: undefined }, accepts, verdict: texts.verdict }]
    : [];
}

/** The latest checks of these profiles, and after them the rows of the latest trial. */
async function pastDrafts({ log, trials }: ServicePorts, profiles: string[], most: number): Promise<PastDraft[]> {
  const drafts: PastDraft[] = [];
  for (const entry of await log.latest(0, Date.now(), 0, 5 * most)) {
    const texts =
      entry && drafts.length < most && profiles.includes(entry.profile) && (await log.texts(entry.check_id));
    if (texts) drafts.push(...pastDraftOf(`/items/${entry.check_id}`, texts, storedCase(entry, texts)?.accepts ?? []));
  }
  const trial = (await trials.list()).find(({ state, profile }) => state === "done" && profiles.includes(profile));
  const rows = trial && drafts.length < most ? await trials.rows(trial.id, 0, most - drafts.length) : [];
  for (const [i, { checked }] of rows.entries())
    if (checked) drafts.push(...pastDraftOf(`/try/${trial?.id}?row=${i}`, checked, checked.accepts));
  return drafts;
}

const codesIn = ({ issues }: Verdict): string[] => [...new Set(issues.map(({ code }) => code))];

/**
 * Without the model, each draft is checked under both policies, so that every difference is the change's. With it, each
 * is checked under the new one only, against its stored verdict. `first` is checked whatever its age.
 */
export async function previewOf(
  [now, wanted]: [Config, Config],
  { asksModel, first = [] }: { asksModel: boolean; first?: PastDraft[] },
  ports: ServicePorts,
): Promise<PolicyPreview> {
  const { pipeline, controls, samples } = ports;
  const touched = now.profileNames.filter((name) => hashOf(now.profile(name)) !== hashOf(wanted.profile(name)));
  const past = await pastDrafts(ports, touched, asksModel ? PREVIEWED.with_model : PREVIEWED.without_model);
  const drafts = [...first, ...past.filter(({ path }) => path !== first[0]?.path)];
  const verdictUnder = async (config: Config, { request }: PastDraft): Promise<Verdict> => {
    // Real checks go on between two of these.
    await nextTurn();
    return (await pipeline.tryOut(request, asksModel ? config : withoutModel(config))).verdict;
  };
  const differences: Difference[] = [];
  await inOrder(
    drafts,
    asksModel ? 8 : 1,
    async (draft): Promise<Difference> => {
      const [before, after] = [
        asksModel ? draft.verdict : await verdictUnder(now, draft),
        await verdictUnder(wanted, draft),
      ];
      const lacking = (one: Verdict, other: Verdict): string[] =>
        codesIn(one).filter((code) => !codesIn(other).includes(code));
      return {
        draft,
        from: before.decision,
        to: after.decision,
        added: lacking(after, before),
        removed: lacking(before, after),
      };
    },
    (each) => {
      if (each.from !== each.to || each.added.length + each.removed.length > 0) differences.push(each);
    },
  );

  const { certificates } = await controls.read();
  const isLost = (name: string, hash: string | undefined): boolean =>
    hash === now.pipelineHash(now.profile(name)) && hash !== wanted.pipelineHash(wanted.profile(name));
  const studies = await Promise.all(touched.map(samples.studyOf));
  const weight = ({ from, to }: Difference): number => (from === to ? 0 : to === "send" ? 2 : 1);
  return {
    drafts: drafts.length,
    differences: differences.sort((a, b) => weight(b) - weight(a)),
    voided: {
      certificates: touched.filter((name) => isLost(name, certificates.get(name)?.certificate.pipeline_hash)),
      samples: touched.filter((name, i) => isLost(name, studies[i]?.pipeline_hash)),
    },
  };
}
