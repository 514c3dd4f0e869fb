import { setTimeout as sleep } from "node:timers/promises";
import { type JsonObject, parseJson } from "../../basics/json.ts";
import { DraftgateError } from "./error.ts";

export interface ClientOptions {
  /** The gateway's address, such as http://127.0.0.1:8080. */
  url: string;
  api_key?: string;
  /** More tries after a lost connection, a 502, a 503 or a 504. The default is 2. */
  retries?: number;
}

export interface Exchange {
  path: string;
  /** Makes it a POST. */
  body?: object;
  /** How long the gateway may hold the request. */
  wait_ms?: number;
  signal?: AbortSignal;
}

/** Gives an answer that has the named field. Rejects with a DraftgateError, or with the signal's reason. */
export type Send = <Answer>(exchange: Exchange, id: keyof Answer & string) => Promise<Answer>;

const GRACE_MS = 10_000;
const FIRST_PAUSE_MS = 500;

const mayPass = ({ code, status = 0 }: DraftgateError): boolean =>
  code === "unreachable" || [502, 503, 504].includes(status);

const fieldsOf = (text: string): JsonObject => Object(parseJson(text));

export function createTransport({ url, api_key, retries = 2 }: ClientOptions): Send {
  const base = new URL(url).href.replace(/\/+$/, "");
  const headers = { "content-type": "application/json", ...(api_key && { authorization: `Bearer ${api_key}` }) };

  async function tryOnce({ path, body, wait_ms, signal }: Exchange, id: string): Promise<object> {
    const timeout = AbortSignal.timeout(Math.ceil(wait_ms ?? 0) + GRACE_MS);
    const query = wait_ms === undefined ? "" : `?wait=${(wait_ms / 1000).toFixed(3)}`;
    const { ok, status, fields } = await fetch(base + path + query, {
      method: body ? "POST" : "GET",
      headers,
      body: body && JSON.stringify(body),
      redirect: "manual",
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    })
      .then(async (response) => ({ ok: response.ok, status: response.status, fields: fieldsOf(await response.text()) }))
      .catch((cause: unknown) => {
        signal?.throwIfAborted();
        throw new DraftgateError("unreachable", "Draftgate did not answer.", { cause });
      });
    if (ok && fields[id] !== undefined) return fields;
    if (!ok && typeof fields.code === "string" && typeof fields.detail === "string")
      throw new DraftgateError(fields.code, fields.detail, { status });
    throw new DraftgateError("bad_response", `The answer (${status}) is not Draftgate's. Check the URL.`, { status });
  }

  return async <Answer>(exchange: Exchange, id: string): Promise<Answer> => {
    for (let tried = 0; ; tried++) {
      try {
        return (await tryOnce(exchange, id)) as Answer;
      } catch (error) {
        if (!(error instanceof DraftgateError && mayPass(error)) || tried >= retries) throw error;
      }
      const { signal } = exchange;
      await sleep(FIRST_PAUSE_MS * 2 ** tried, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  };
}
