import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { parseJson } from "../../basics/json.ts";
import { queryOf } from "../../basics/query.ts";
import { retryAfterMs } from "../../basics/retry-after.ts";
import { MINUTE_MS } from "../../basics/time.ts";
import { InputError } from "../../domain/input-error.ts";

const TIMEOUT_MS = 60_000;
const MOST_TRIES = 6;
const LONGEST_PAUSE_MS = 10 * MINUTE_MS;

export interface ApiOptions {
  /** The helpdesk's address. Nothing is ever sent to another. */
  url: string;
  /** The headers that sign a request in. `isRefused` says that the last ones got a 401. */
  credentials(isRefused: boolean): Promise<Record<string, string>>;
  /** What to do about a 401 or a 403. */
  cure: string;
  onPause(seconds: number, why: string): void;
}

export interface Api {
  get<T>(path: string, query: Record<string, string | number | undefined>, schema: z.ZodType<T>): Promise<T>;
  /** Undefined for a 404. */
  getIfThere<T>(
    path: string,
    query: Record<string, string | number | undefined>,
    schema: z.ZodType<T>,
  ): Promise<T | undefined>;
}

export const importFault = (message: string): InputError => new InputError("invalid_config", message);

/** A redirect is not followed, since it could carry the credentials elsewhere. Undefined when there was no answer. */
export const ask = (
  url: string,
  init: RequestInit,
): Promise<{ status: number; headers: Headers; text: string } | undefined> =>
  fetch(url, { ...init, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then(async (response) => ({ status: response.status, headers: response.headers, text: await response.text() }))
    .catch(() => undefined);

/** A reader that only ever sends GET. It waits as long as a 429 asks, and tries again after a 5xx or a lost connection. */
export function createApi({ url, credentials, cure, onPause }: ApiOptions): Api {
  const getIfThere: Api["getIfThere"] = async (path, query, schema) => {
    const search = String(queryOf(query));
    const address = `${url}${path}${search && `?${search}`}`;
    for (let tries = 1, wasRefused = false, renews = false; ; tries++) {
      const answer = await ask(address, { headers: { accept: "application/json", ...(await credentials(renews)) } });
      const { status = 0 } = answer ?? {};
      renews = status === 401 && !wasRefused;
      wasRefused ||= renews;
      if (renews) continue;
      if (status === 404) return undefined;
      if (status === 401 || status === 403) throw importFault(`The helpdesk answered ${status} for ${path}. ${cure}`);
      if (status === 200) {
        const read = schema.safeParse(parseJson(answer?.text ?? ""));
        if (read.success) return read.data;
        const place = z.core.toDotPath(read.error.issues[0]?.path ?? []) || "its top level";
        throw importFault(
          `The answer for ${path} is not as the helpdesk's docs describe it, at ${place}. Check --url.`,
        );
      }
      const why = answer ? `answered ${status}` : "did not answer";
      const mayPass = status === 0 || status === 429 || status >= 500;
      if (!mayPass) throw importFault(`The helpdesk ${why} for ${path}. Check --url.`);
      const asked_ms = answer && retryAfterMs(answer.headers);
      if (tries >= (status === 429 ? 5 * MOST_TRIES : MOST_TRIES))
        throw importFault(
          `The helpdesk ${why} for ${path}, ${tries} times. Run the same command later, and it goes on from here.`,
        );
      const pause_ms = Math.min(LONGEST_PAUSE_MS, asked_ms ?? Math.min(MINUTE_MS, 500 * 2 ** tries));
      onPause(Math.ceil(pause_ms / 1000), why);
      await sleep(pause_ms);
    }
  };
  return {
    getIfThere,
    async get(path, query, schema) {
      const answer = await getIfThere(path, query, schema);
      if (answer === undefined) throw importFault(`The helpdesk answered 404 for ${path}. Check --url.`);
      return answer;
    },
  };
}
