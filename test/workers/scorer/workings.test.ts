import { expect, test } from "vitest";
import { quantitiesIn } from "../../../shared/reading/text/quantities.ts";
import { derive } from "../../../workers/scorer/workings.ts";

const operandsOf = (text, isCustomers) => quantitiesIn(text).map((quantity) => ({ quantity, isCustomers }));

const EVIDENCE = [
  ...operandsOf(
    "A seat is $8, the plan $49, less 20%. Paid on 2026-06-05 at 14:30, due 2026-06-09. Allow 30 days, 3 working days or 2 hours.",
    false,
  ),
  ...operandsOf("We are 4 people, and I paid $500.", true),
];

const valuesOf = (...workings) => derive(workings, EVIDENCE).map(({ quantity }) => quantity.value);

test.each([
  ["4*8+49=81", 81],
  ["4 × 8 + 49 = 81", 81],
  ["49*(1-20%)=39.2", 39.2],
  ["49*12=588", 588],
  ["2026-06-05+30 days=2026-07-05", 705],
  ["2026-06-05+3 working days=2026-06-10", 610],
  ["2026-06-05+1 month=2026-07-05", 705],
  ["2026-06-09-2026-06-05=4", 4],
  ["14:30+2 hours=16:30", 16.5 * 60],
])("%s holds", (working, value) => {
  expect(valuesOf(working)).toEqual([value]);
});

test.each([
  ["its result is wrong", "4*8+49=82"],
  ["it uses a number from nowhere", "11*8=88"],
  ["it uses a date from nowhere", "2026-06-06+30 days=2026-07-06"],
  ["it counts weekends as working days", "2026-06-05+3 working days=2026-06-08"],
  ["it adds a unit's size", "49+7=56"],
  ["it has only units' sizes", "7*12=84"],
  ["it is no sum", "8**4=4096"],
])("a working gives nothing when %s", (_, working) => {
  expect(valuesOf(working)).toEqual([]);
});

test("a working may use an earlier result", () => {
  expect(valuesOf("4*8=32", "32+49=81")).toEqual([32, 81]);
});

test("a sum that rests on the customer's own amount proves no amount", () => {
  expect(derive(["500-49=451", "4*8=32"], EVIDENCE).map(({ mayBeMoney }) => mayBeMoney)).toEqual([false, true]);
});
