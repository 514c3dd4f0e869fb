import { appendFileSync, createReadStream, fstatSync, openSync, readSync } from "node:fs";
import { createInterface } from "node:readline";
import { hashOf } from "../../basics/hash.ts";
import { parseJson, valueAt } from "../../basics/json.ts";
import { InputError } from "../../domain/input-error.ts";
import type { Endpoint, Prompt, Reply } from "./endpoint.ts";

/** Model replies on file, by the hash of their request. Only a reply for which the model ran is kept, so an outage is not. */
export interface RecordedReplies {
  play(endpoint: Endpoint, prompt: Prompt): Reply | undefined;
  record(endpoint: Endpoint, prompt: Prompt, reply: Reply): void;
  counts: { played: number; recorded: number };
  /** True when every reply in the file answers a prompt that the gate no longer sends. */
  isOutdated: boolean;
}

/** Lines with no format were recorded for the first release's prompts. */
const FORMAT = 2;

const keyOf = ({ model, settings }: Endpoint, prompt: Prompt): string =>
  hashOf([model, settings.output_mode, settings.max_output_tokens, settings.extra_body, prompt]).slice(0, 32);

function openFile(path: string): number {
  try {
    return openSync(path, "a+", 0o600);
  } catch (error) {
    throw new InputError("invalid_file", `${path} cannot be written (${(error as NodeJS.ErrnoException).code}).`);
  }
}

/** Opens a JSON Lines file, or makes it. Only each reply's place in it is held in memory. */
export async function openRecordedReplies(path: string): Promise<RecordedReplies> {
  const file = openFile(path);
  const places = new Map<string, [start: number, length: number]>();
  const size = (): number => fstatSync(file).size;
  const read = (start: number, length: number): string => {
    const bytes = Buffer.alloc(length);
    readSync(file, bytes, 0, length, start);
    return bytes.toString();
  };
  const START = '{"request":"';
  if (size() > 0 && read(0, START.length) !== START)
    throw new InputError("invalid_file", `${path} is not a file of recorded replies. Name a new file.`);
  // Git may have turned the line ends into CRLF.
  const ending = read(Math.max(0, size() - 2), 2) === "\r\n" ? "\r\n" : "\n";
  // A run that was killed may have left half a line.
  if (size() > 0 && read(size() - 1, 1) !== "\n") appendFileSync(file, ending);
  let start = 0;
  let hasCurrent = false;
  for await (const line of createInterface({
    input: createReadStream(path, "latin1"),
    crlfDelay: Number.POSITIVE_INFINITY,
  })) {
    places.set(line.slice(START.length, START.length + 32), [start, line.length]);
    hasCurrent ||= line.endsWith(`,"format":${FORMAT}}`);
    start += line.length + ending.length;
  }

  const counts = { played: 0, recorded: 0 };
  return {
    counts,
    isOutdated: places.size > 0 && !hasCurrent,
    play(endpoint, prompt) {
      const place = places.get(keyOf(endpoint, prompt));
      const reply = place && (valueAt(parseJson(read(...place)), ["reply"]) as Reply | undefined);
      if (reply) counts.played++;
      return reply;
    },
    record(endpoint, prompt, reply) {
      const request = keyOf(endpoint, prompt);
      const line = JSON.stringify({ request, reply, format: FORMAT });
      places.set(request, [size(), Buffer.byteLength(line)]);
      appendFileSync(file, line + ending);
      counts.recorded++;
    },
  };
}
