// npm run eval:schema -- FOLDER. The folder is tests/draft2020-12 of the JSON Schema Test Suite.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compileSchema } from "../../shared/reading/model-output/json-schema.ts";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder of the suite's 2020-12 cases.");

const counts = { right: 0, schema_refused: 0, wrongly_invalid: 0, wrongly_valid: 0, threw: 0 };
function outcomesOf({ schema, tests }) {
  const { $schema: _, ...rest } = typeof schema === "boolean" ? { allOf: [schema] } : schema;
  let errorsIn = null;
  try {
    errorsIn = compileSchema(rest);
  } catch (error) {
    return tests.map(() => ["schema_refused", error.message.slice(0, 70)]);
  }
  return tests.map(({ data, valid }) => {
    try {
      return [(errorsIn(data).length === 0) === valid ? "right" : valid ? "wrongly_invalid" : "wrongly_valid"];
    } catch {
      return ["threw"];
    }
  });
}

for (const file of readdirSync(folder).filter((name) => name.endsWith(".json")))
  for (const group of JSON.parse(readFileSync(join(folder, file), "utf8"))) {
    const outcomes = outcomesOf(group);
    for (const [outcome] of outcomes) counts[outcome]++;
    const misses = new Set(outcomes.map((outcome) => outcome.join(": ")).filter((outcome) => outcome !== "right"));
    if (misses.size > 0) console.log(`${file}, ${group.description}: ${[...misses].join(", ")}`);
  }
console.log(JSON.stringify(counts));
