import { randomUUID } from "node:crypto";
import { DAY_MS, WEEK_MS } from "../basics/time.ts";
import type { Certificate, SequentialTest, Study, Terms } from "../domain/certificate.ts";
import type { Language } from "../messages/catalog.ts";
import { messageOf, textOf } from "../messages/catalog.ts";
import { draftsNeeded, percent, proves, rateOf, rounded } from "./statistics.ts";

/*
 * Learn then Test (arXiv 2110.01052). The bound, the sample and an ordered list of thresholds are fixed before any label
 * is seen. The thresholds are tested from strict to loose, and the first failure ends the test.
 */

export interface Labelled {
  confidence: number;
  isBad: boolean;
}

/** The usual sample is large enough to bear this many bad replies. */
const BORNE = 3;

export const usualSampleSize = ({
  max_false_allow,
  confidence,
}: Pick<Terms, "max_false_allow" | "confidence">): number => draftsNeeded(BORNE, max_false_allow, confidence);

/** Each threshold admits this share of the sample more than the one before. Finer steps would only add chances to fail. */
const STEP = 0.05;

/**
 * The thresholds for a sample's confidences. The first admits half of the sample, and enough drafts to bear two bad ones
 * where the sample has so many, or it would fail for lack of data and end the test. `shareAt` gives the share of
 * traffic that a threshold would send.
 */
export function thresholdsFor(
  confidences: number[],
  terms: Terms,
  shareAt: (least: number) => number,
): Study["thresholds"] {
  const { length } = confidences;
  const first = Math.max(draftsNeeded(BORNE - 1, terms.max_false_allow, terms.confidence), Math.ceil(length / 2));
  const step = Math.ceil(length * STEP);
  const chosen = confidences
    .toSorted((a, b) => b - a)
    .filter((_, i) => i === length - 1 || (i + 1 >= first && (i + 1 - first) % step === 0));
  return [...new Set(chosen)].map((least) => [least, rounded(shareAt(least))]);
}

export type Conclusion = { certificate: Certificate } | { certificate: null; needed: string };

function whatIsNeeded(n: number, k: number, { max_false_allow: bound, confidence }: Terms): string {
  const fewest = draftsNeeded(0, bound, confidence);
  if (n < fewest)
    return `Only ${n} of the labelled drafts would be auto-sent. A bound of ${percent(bound)} takes at least ${fewest}, with none bad.`;
  const seen = `${k} of ${n} drafts that would be auto-sent are bad, which shows only a bound of ${percent(rateOf(k, n, confidence).high)}.`;
  if (k / n >= bound * 0.9)
    return `${seen} More labels are unlikely to help: fix what the gate missed, or accept a looser bound, and draw a new sample.`;
  let size = n;
  while (!proves(Math.ceil((size * k) / n), size, bound, confidence)) size = Math.ceil(size * 1.1);
  return `${seen} At this rate a new sample of about ${size} could show ${percent(bound)}. Adding labels to this one would void the bound.`;
}

export function conclude(labelled: Labelled[], thresholds: Study["thresholds"], terms: Terms): Conclusion {
  const tests = thresholds.map(([min_confidence, auto_send_share]) => {
    const sent = labelled.filter(({ confidence }) => confidence >= min_confidence);
    return { min_confidence, auto_send_share, labelled: sent.length, bad: sent.filter(({ isBad }) => isBad).length };
  });
  const failure = tests.findIndex(
    ({ bad, labelled }) => !proves(bad, labelled, terms.max_false_allow, terms.confidence),
  );
  const passed = tests.slice(0, failure < 0 ? undefined : failure).at(-1);
  if (!passed)
    return {
      certificate: null,
      needed: whatIsNeeded(tests[0]?.labelled ?? labelled.length, tests[0]?.bad ?? 0, terms),
    };
  const { profile, pipeline_hash, max_false_allow, confidence, days } = terms;
  const now = Date.now();
  return {
    certificate: {
      format: 2,
      min_score: 0,
      id: `cert_${randomUUID().replaceAll("-", "")}`,
      ...{ profile, pipeline_hash, max_false_allow, confidence, days },
      ...passed,
      issued_at: new Date(now).toISOString(),
      expires_at: new Date(now + days * DAY_MS).toISOString(),
    },
  };
}

export function statementOf(certificate: Certificate, language: Language = "en"): string {
  const { confidence, max_false_allow, min_score, min_confidence, auto_send_share } = certificate;
  const values = {
    confidence: percent(confidence),
    bound: percent(max_false_allow),
    least: min_confidence ?? min_score,
    share: percent(auto_send_share),
  };
  return textOf(
    messageOf(min_confidence === undefined ? "certificate.by_score" : "certificate.by_confidence", values),
    language,
  );
}

/**
 * Wald's test of a bad share of twice the bound against the bound. It trips when bad × per_bad + good × per_good reaches
 * the limit, and starts afresh each week, so that a long good run cannot hide a bad turn.
 */
export function sequentialTest({ max_false_allow: bound, confidence, issued_at }: Certificate): SequentialTest {
  return {
    per_bad: Math.log(2),
    per_good: Math.log((1 - 2 * bound) / (1 - bound)),
    limit: Math.log(1 / (1 - confidence)),
    period: Math.floor((Date.now() - Date.parse(issued_at)) / WEEK_MS),
  };
}
