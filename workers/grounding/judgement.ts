import type { Span } from "../../shared/basics/span.ts";
import type { Claim } from "../../shared/domain/verdict.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import type { Passage } from "./evidence.ts";
import { doubtOf, riskOf, type Weighed } from "./likelihood.ts";
import type { Entailment } from "./local-model.ts";
import type { Reading } from "./reading.ts";
import { meaningsOf } from "./vocabulary.ts";

/** Where a claim stands. */
export interface Judgement extends Weighed {
  status: Claim["status"];
  source_id: string | null;
  quote: string | null;
  /** The fact that failed, as a span of the sentence's text. */
  fault?: Span;
  /** True for a failed price, limit, deadline, link or command. */
  isWeighty?: boolean;
  /** The deprecated source that it rests on, when no other supports it. */
  deprecated?: string;
  /** True when an exact check settled it, or a source says it nearly word for word. The local model is not asked about it. */
  isSettled: boolean;
}

/** A guess flags a claim when the draft's risk and the claim's doubt both reach these. */
const THRESHOLDS = {
  builtin: { risk: 0.4, doubt: 0.3 },
  case_reply: { risk: 0.5, doubt: 0.3 },
  with_model: { risk: 0.4, doubt: 0.25 },
};

const SURE = 0.9;
const cite = (passage: Pick<Passage, "source_id" | "quote"> | undefined): Pick<Judgement, "source_id" | "quote"> => ({
  source_id: passage?.source_id ?? null,
  quote: passage?.quote ?? null,
});

/** The deprecated source that holds the claim, when the live ones hold clearly less of it. */
function outdatedSource({ facts, ranked }: Reading): string | undefined {
  const [best] = ranked;
  const live = ranked.find(({ passage }) => !passage.deprecated);
  const byWords =
    best?.passage.deprecated &&
    best.shared >= 2 &&
    (live?.weight ?? 0) < best.weight * 0.6 &&
    !facts.some(({ passage }) => passage && !passage.deprecated);
  return (
    facts.find(({ onlyDeprecated }) => onlyDeprecated)?.onlyDeprecated ?? (byWords ? best.passage.source_id : undefined)
  );
}

/** The words must stand in one run: a source that holds them all may still say who does what the other way round. */
function isVerbatim({ statement, ranked: [best], features }: Reading): boolean {
  if (!best || features.off_best > 0 || features.flip > 0) return false;
  const runOf = ({ tokens }: Sentence): string => ` ${meaningsOf(tokens).join(" ")} `;
  return runOf(best.passage.sentence).includes(runOf(statement.core));
}

/** What the exact checks alone make of a claim. One that they do not fault is supported until a guess says otherwise. */
export function judgeExactly(reading: Reading): Judgement {
  const { facts, flip, status, ranked, statement } = reading;
  const base = { reading, doubt: doubtOf(reading) };
  const failed =
    facts.find((fact) => fact.status === "contradicted") ??
    facts.find((fact) => fact.status === "unsupported" && fact.isWeighty) ??
    facts.find((fact) => fact.status === "unsupported");
  if (failed)
    return {
      ...base,
      status: failed.status,
      ...cite(failed.passage),
      fault: failed.span,
      isWeighty: failed.isWeighty,
      isSettled: true,
    };
  if (status && !status.agrees)
    return {
      ...base,
      doubt: Math.max(base.doubt, SURE),
      status: "contradicted",
      ...cite(status.record),
      isSettled: true,
    };
  if (flip?.isPlain && (flip.likeness === 1 || !facts.some(({ passage }) => passage && passage !== flip.passage)))
    return { ...base, status: "contradicted", ...cite(flip.passage), isSettled: false };
  const support = facts.find(({ passage }) => passage)?.passage ?? status?.record ?? ranked[0]?.passage;
  return {
    ...base,
    status: "supported",
    ...cite(support),
    deprecated: outdatedSource(reading),
    isSettled: isVerbatim(reading) || statement.core.tokens.length === 0,
  };
}

/** Weighs what is still open by its words and, where there is one, by the local model's reading. */
export function judgeByLikelihood(
  judgements: Judgement[],
  entailments?: Map<Judgement, Entailment>,
): { judgements: Judgement[]; risk: number } {
  const weighed = judgements
    .map((judgement) => ({ ...judgement, entailment: entailments?.get(judgement) }))
    .map((claim) => (claim.entailment ? { ...claim, doubt: doubtOf(claim.reading, claim.entailment) } : claim));
  const risk = riskOf(weighed, entailments !== undefined);
  const thresholds = entailments
    ? THRESHOLDS.with_model
    : judgements[0]?.reading.isCaseReply
      ? THRESHOLDS.case_reply
      : THRESHOLDS.builtin;
  const worst = weighed.reduce((most, { doubt }) => Math.max(most, doubt), 0);
  return {
    risk,
    judgements: weighed.map(({ entailment, ...judgement }): Judgement => {
      const { reading, doubt, isSettled, status } = judgement;
      if (
        isSettled ||
        status !== "supported" ||
        reading.status?.agrees ||
        risk < thresholds.risk ||
        doubt < Math.min(worst, thresholds.doubt)
      )
        return judgement;
      const against =
        (entailment?.contradicted ?? 0) > SURE
          ? reading.ranked[0]?.passage
          : (reading.flip?.likeness ?? 0) >= 0.6
            ? reading.flip?.passage
            : undefined;
      return {
        ...judgement,
        status: against ? "contradicted" : "unsupported",
        ...cite(against),
        deprecated: undefined,
      };
    }),
  };
}

/** Just under the risk at which a guess flags a claim, so that such a draft comes last among those that pass. */
const RISK_OF_A_TRANSLATION = 0.39;

/** A translation shares no words with its sources, so only the exact checks can fault it. */
export const judgeTranslation = (judgements: Judgement[]): { judgements: Judgement[]; risk: number } => ({
  judgements,
  risk: judgements.some(({ status }) => status !== "supported")
    ? SURE
    : judgements.length > 0
      ? RISK_OF_A_TRANSLATION
      : 0,
});
