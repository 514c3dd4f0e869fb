// npm run eval:repair -- FILE. Each line has `text`, a broken JSON, and `expected`, the value that was meant.
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { readJson } from "../../shared/reading/model-output/read-json.ts";

const [file] = process.argv.slice(2);
if (!file) throw new Error("Name a JSON Lines file with text and expected on each line.");

const counts = { repaired: 0, refused: 0, wrongly_repaired: 0 };
for (const line of readFileSync(file, "utf8").trim().split("\n")) {
  const { text, expected } = JSON.parse(line);
  const reading = readJson(text);
  counts[!reading.ok ? "refused" : isDeepStrictEqual(reading.value, expected) ? "repaired" : "wrongly_repaired"]++;
}
console.log(JSON.stringify(counts));
