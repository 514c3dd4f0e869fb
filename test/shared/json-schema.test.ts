import fc from "fast-check";
import { expect, test } from "vitest";
import { compileSchema } from "../../shared/reading/model-output/json-schema.ts";
import { linearPattern } from "../../shared/reading/model-output/linear-pattern.ts";

const nested = (depth, leaf) => (depth === 0 ? leaf : { op: "not", of: nested(depth - 1, leaf) });
const branch = (op) => ({ type: "object", required: ["op"], properties: { op: { const: op }, of: { $ref: "#" } } });
const EXPRESSION = { anyOf: [branch("not"), branch("minus"), branch("abs"), { type: "number" }] };
const objects = Array.from({ length: 50_000 }, (_, id) => ({ id, name: "n" }));

// The last three would not end within the test's life, were their cost not linear.
test.each([
  [{ multipleOf: 0.01 }, [19.99, 0.07, 1234567.89, 5, 0, -4.35], [19.999, 1e-9]],
  [{ properties: { next: { $ref: "#" }, n: { type: "integer" } } }, [{ next: { n: 1 } }], [{ next: { n: "x" } }]],
  [{ $async: true, required: ["id"] }, [{ id: 1 }], [{}]],
  [{ pattern: "^(?=.*\\d)(\\w)+$" }, ["a1"], ["ab"]],
  [{ pattern: "^(a+)+$" }, ["aaa"], [`${"a".repeat(500)}!`]],
  [{ uniqueItems: true }, [objects, [1, "1"]], [[{ name: "n", id: 7 }, ...objects]]],
  [EXPRESSION, [nested(30, 1)], [nested(30, "x")]],
])("%j", (schema, valid, invalid) => {
  const errorsIn = compileSchema(schema);
  expect([...valid, ...invalid].map((value) => errorsIn(value).length === 0)).toEqual([
    ...valid.map(() => true),
    ...invalid.map(() => false),
  ]);
});

test("two schemas may have one $id, and two patterns in one schema stay apart", () => {
  const of = (pattern) => ({ type: "string", pattern });
  compileSchema({ $id: "https://example.com/order", type: "number" });
  const errorsIn = compileSchema({
    $id: "https://example.com/order",
    properties: { a: of("^(a)+$"), b: of("^(b)+$") },
  });
  expect(errorsIn({ a: "aa", b: "bb" })).toEqual([]);
});

test("a pattern means the same in either engine", () => {
  const atom = fc.constantFrom(
    ...String.raw`a я . \s \S \w \W \d \. [\s,] [^\s] [а-я] [.] \p{L} \u0430 \b [\S] \\ \/`.split(" "),
  );
  const pattern = fc.array(atom, { minLength: 1, maxLength: 3 }).map((atoms) => `^(${atoms.join("")})+$`);
  const text = fc.string({ unit: fc.constantFrom(..."aяа1.,/ \\\n\r\v\u00a0\u2028\ufeff😀"), maxLength: 3 });
  fc.assert(
    fc.property(pattern, fc.array(text, { minLength: 30, maxLength: 30 }), (source, texts) => {
      const linear = linearPattern(source, "u");
      expect(texts.map((each) => linear.test(each))).toEqual(texts.map((each) => new RegExp(source, "u").test(each)));
    }),
    { seed: 17, numRuns: 1500 },
  );
});
