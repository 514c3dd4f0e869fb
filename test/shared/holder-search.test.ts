import fc from "fast-check";
import { expect, test } from "vitest";
import { agrees, holderSearch } from "../../shared/reading/text/agreement.ts";
import { quantitiesIn } from "../../shared/reading/text/quantities.ts";

const FORMS =
  "#|$#|#.99 USD|#%|# days|# months|# hours|# GB|#00 MB|# March|#.03|#:30|# pm|03/#/2026|2026|a year|365 days".split(
    "|",
  );
const figure = fc
  .tuple(fc.constantFrom(...FORMS), fc.integer({ min: 1, max: 24 }))
  .map(([form, number]) => quantitiesIn(form.replace("#", number)));

test("the search finds just the figures that agree", () => {
  fc.assert(
    fc.property(fc.array(figure, { minLength: 60, maxLength: 60 }), (items) => {
      const search = holderSearch(items, (item) => item);
      for (const claimed of items.flat())
        expect(search(claimed)).toEqual(items.filter((item) => item.some((known) => agrees(claimed, known))));
    }),
    { seed: 17, numRuns: 60 },
  );
});
