import { expect, test } from "vitest";
import { conclude, sequentialTest, thresholdsFor, usualSampleSize } from "../../shared/evaluation/certification.ts";
import { draftsNeeded, kappaOf, rateOf } from "../../shared/evaluation/statistics.ts";
import { seeded } from "../support/seeded.ts";

const TERMS = { profile: "default", pipeline_hash: "hash", max_false_allow: 0.02, confidence: 0.95, days: 30 };
const RUNS = 2000;
const MOST_FALSE_CERTIFICATES = 0.05 + 2 * Math.sqrt((0.05 * 0.95) / RUNS);

test.each([
  [0, 30, 0.095],
  [0, 100, 0.0295],
  [1, 300, 0.0157],
  [2, 100, 0.0616],
  [5, 1000, 0.0105],
])("%i bad of %i is at most %f", (k, n, high) => expect(rateOf(k, n).high).toBeCloseTo(high, 4));

test("a rate with no cases has no value and rules nothing out", () =>
  expect(rateOf(0, 0)).toEqual({ value: null, low: 0, high: 1, n: 0 }));

test.each([
  [0.05, [59, 93, 124, 153]],
  [0.02, [149, 236, 313, 386]],
  [0.01, [299, 473, 628, 773]],
])("a bound of %f takes %j drafts with 0 to 3 bad", (bound, sizes) =>
  expect([0, 1, 2, 3].map((k) => draftsNeeded(k, bound, 0.95))).toEqual(sizes),
);

test("kappa discounts chance, and is absent when chance explains all", () => {
  expect(
    kappaOf([
      [20, 5],
      [10, 15],
    ]),
  ).toBe(0.4);
  expect(
    kappaOf([
      [9, 0],
      [0, 0],
    ]),
  ).toBeNull();
});

/** Scores are uniform from 85 to 100, and `badAt` gives the chance that a draft with a score is bad. */
function simulate(
  name,
  badAt,
  choose = (labelled, thresholds) => conclude(labelled, thresholds, TERMS).certificate?.min_confidence,
) {
  const random = seeded(name);
  const trueRisk = (least) =>
    Array.from({ length: 101 - least }, (_, i) => badAt(least + i)).reduce((a, b) => a + b) / (101 - least);
  let [certified, broken] = [0, 0];
  for (let run = 0; run < RUNS; run++) {
    const scores = Array.from({ length: usualSampleSize(TERMS) }, () => 85 + Math.floor(random() * 16));
    const thresholds = thresholdsFor(scores, TERMS, () => 1);
    const least = choose(
      scores.map((score) => ({ confidence: score, isBad: random() < badAt(score) })),
      thresholds,
    );
    if (least === undefined) continue;
    certified++;
    if (trueRisk(least) > TERMS.max_false_allow) broken++;
  }
  return { certified: certified / RUNS, broken: broken / RUNS };
}

test.each([
  ["just over the bound at every score", () => 0.0201],
  ["worse as the score falls", (score) => (100 - score) * 0.004],
  ["clean above a score and bad below it", (score) => (score >= 90 ? 0.001 : 0.12)],
])("a gate that is %s gets a false certificate in at most one run in twenty", (name, badAt) =>
  expect(simulate(name, badAt).broken).toBeLessThanOrEqual(MOST_FALSE_CERTIFICATES),
);

test("the same simulation catches a threshold picked by the observed rate", () => {
  const byObservedRate = (labelled, thresholds) =>
    thresholds.findLast(([least]) => {
      const sent = labelled.filter(({ confidence }) => confidence >= least);
      return sent.filter(({ isBad }) => isBad).length <= sent.length * TERMS.max_false_allow;
    })?.[0];
  expect(simulate("observed", () => 0.0201, byObservedRate).broken).toBeGreaterThan(0.4);
});

test("a good gate is certified", () => {
  expect(simulate("good", () => 0.001).certified).toBeGreaterThan(0.75);
  expect(simulate("clean", () => 0).certified).toBe(1);
});

test.each([
  [100, 0, /takes at least 149/],
  [200, 2, /a new sample of about \d+/],
  [200, 9, /More labels are unlikely to help/],
])("%i labels with %i bad say what more is needed", (n, k, needed) => {
  const labelled = Array.from({ length: n }, (_, i) => ({ confidence: 1, isBad: i < k }));
  const thresholds = thresholdsFor(
    labelled.map(({ confidence }) => confidence),
    TERMS,
    () => 1,
  );
  expect(conclude(labelled, thresholds, TERMS)).toEqual({ certificate: null, needed: expect.stringMatching(needed) });
});

test("the audit test seldom trips at the bound, and trips at twice the bound", () => {
  const { per_bad, per_good, limit } = sequentialTest({ ...TERMS, issued_at: new Date().toISOString() });
  const random = seeded("audits");
  function tripped(badShare) {
    let trips = 0;
    for (let run = 0; run < RUNS; run++) {
      let sum = 0;
      for (let audit = 0; audit < 1500 && sum < limit; audit++) sum += random() < badShare ? per_bad : per_good;
      trips += Number(sum >= limit);
    }
    return trips / RUNS;
  }
  expect(tripped(0.02)).toBeLessThanOrEqual(MOST_FALSE_CERTIFICATES);
  expect(tripped(0.04)).toBeGreaterThan(0.95);
});
