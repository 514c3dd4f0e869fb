import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";
import binomialCdf from "@stdlib/stats-base-dists-binomial-cdf";
import { z } from "zod";

export const Rate = z.object({
  value: z.number().nullable().describe("Null when n is 0."),
  low: z.number().describe("A one-sided bound, at 95% unless a confidence is named."),
  high: z.number().describe("The other one-sided bound. Two at 95% make a 90% interval."),
  n: z.number(),
});
export type Rate = z.infer<typeof Rate>;

export const rounded = (value: number, digits = 4): number => Number(value.toFixed(digits));

export const USUAL_CONFIDENCE = 0.95;

/**
 * k of n, with exact (Clopper-Pearson) bounds. Each is one-sided: the true share is under `high` with this confidence.
 * So two bounds at 95% make a 90% interval.
 */
export const rateOf = (k: number, n: number, confidence = USUAL_CONFIDENCE): Rate => ({
  value: n > 0 ? rounded(k / n, 6) : null,
  low: k === 0 ? 0 : rounded(betaQuantile(1 - confidence, k, n - k + 1), 6),
  high: k === n ? 1 : rounded(betaQuantile(confidence, k + 1, n - k), 6),
  n,
});

/** Whether k bad of n shows, with this confidence, that the true share is at most the bound. */
export const proves = (k: number, n: number, bound: number, confidence: number): boolean =>
  n > 0 && binomialCdf(k, n, bound) <= 1 - confidence;

/** The fewest drafts that prove the bound when k of them are bad. */
export function draftsNeeded(k: number, bound: number, confidence: number): number {
  let n = Math.floor(k / bound) + 1;
  while (!proves(k, n, bound, confidence)) n++;
  return n;
}

/** Cohen's kappa of a square table of counts. Null when chance alone would agree every time. */
export function kappaOf(table: number[][]): number | null {
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const total = sum(table.flat());
  const observed = sum(table.map((row, i) => row[i] ?? 0)) / total;
  const chance = sum(table.map((row, i) => sum(row) * sum(table.map((other) => other[i] ?? 0)))) / total ** 2;
  return total > 0 && chance < 1 ? rounded((observed - chance) / (1 - chance)) : null;
}

export const percent = (share: number | null): string =>
  share === null ? "–" : `${rounded(share * 100, share > 0 && share < 0.01 ? 2 : 1)}%`;

export const dollars = (amount: number): string =>
  `$${amount >= 1 ? amount.toFixed(2) : Number(amount.toPrecision(2))}`;
