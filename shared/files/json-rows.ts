import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { JSONParser } from "@streamparser/json";
import { parseJson } from "../basics/json.ts";
import { InputError } from "../domain/input-error.ts";
import type { Row } from "./row.ts";
import { fileFault } from "./row.ts";

export async function* jsonLines(text: AsyncIterable<string>): AsyncGenerator<Row> {
  let number = 0;
  // Only \n ends a line: readline would also end one at U+2028, which JSON allows inside a string.
  const escaped = Readable.from(text).map((chunk: string) =>
    chunk.replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`),
  );
  for await (const line of createInterface({ input: escaped, crlfDelay: Number.POSITIVE_INFINITY })) {
    const place = `line ${++number}`;
    if (!line.trim()) continue;
    const value = parseJson(line.trim().replace(/,$/, ""));
    yield value === undefined
      ? {
          place,
          error: new InputError("invalid_json", "The line is not valid JSON. Each line must hold one whole request."),
        }
      : { place, value };
  }
}

/** A list of requests, or one request after another, laid out in any way. */
export async function* jsonDocument(text: AsyncIterable<string>, isList: boolean): AsyncGenerator<Row> {
  const parser = new JSONParser({ paths: [isList ? "$.*" : "$"], keepStack: false, separator: "" });
  const values: unknown[] = [];
  let number = 0;
  let isBroken = false;
  parser.onValue = ({ value }) => values.push(value);
  parser.onError = () => {
    isBroken = true;
  };
  for await (const chunk of text) {
    parser.write(chunk);
    for (const value of values.splice(0)) yield { place: `item ${++number}`, value };
    if (isBroken) break;
  }
  if (!isBroken && !parser.isEnded) parser.end();
  if (isBroken) throw fileFault("file.broken_json", { item: number + 1 });
}
