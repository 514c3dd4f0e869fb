import { LRUCache } from "lru-cache";
import { isDeeperThan, type JsonObject, parseJson, valueAt } from "../../shared/basics/json.ts";
import { type CheckRequest, Turn } from "../../shared/domain/check-request.ts";
import { LIMITS } from "../../shared/domain/limits.ts";
import { messageOf, textOf } from "../../shared/messages/catalog.ts";
import type { Config } from "../../shared/policy/config.ts";
import type { ContextEndpoint } from "../../shared/policy/policy-file.ts";

/** Its message is safe to show: it holds no URL, header or answer. */
class LoadError extends Error {}

export type EndpointResult = { endpoint: ContextEndpoint } & (
  | { fields: JsonObject; history?: Turn[]; absentPaths: string[] }
  | { failure: string; lacksHistory: boolean }
);

/** Asks each endpoint that has something which the request lacks, side by side. */
export type LoadEndpoints = (request: CheckRequest, signal: AbortSignal) => Promise<EndpointResult[]>;

/** What went wrong with one endpoint, or undefined when nothing did. */
export function warningOf(result: EndpointResult): string | undefined {
  const { name } = result.endpoint;
  if ("failure" in result) return textOf(messageOf("warning.context_failed", { name, failure: result.failure }));
  const paths = result.absentPaths.join(", ");
  return paths ? textOf(messageOf("warning.context_lacks", { name, paths })) : undefined;
}

const at = (data: unknown, path: string): unknown => valueAt(data, path ? path.split(".") : []);

function urlFor(template: string, request: CheckRequest): string {
  return template.replace(/\{([\w.]+)\}/g, (_, name: string) => {
    const value = at(request, name);
    if (typeof value !== "string" && typeof value !== "number") throw new LoadError(`the request has no ${name}`);
    // A URL drops these as path segments even when they are escaped.
    if (/^\.{0,2}$/.test(String(value))) throw new LoadError(`${name} is not usable in a URL`);
    return encodeURIComponent(String(value).toWellFormed());
  });
}

async function getJson(url: string, headers: Record<string, string>, signal: AbortSignal): Promise<unknown> {
  const response = await fetch(url, {
    headers: { accept: "application/json", ...headers },
    redirect: "manual",
    signal,
  });
  if (!response.ok) {
    await response.body?.cancel();
    throw new LoadError(`it answered ${response.status}`);
  }
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > LIMITS.request_bytes) throw new LoadError("its answer is over 2 MB");
    chunks.push(chunk);
  }
  const data = parseJson(new TextDecoder().decode(Buffer.concat(chunks)));
  if (data === undefined || isDeeperThan(data, LIMITS.nesting)) throw new LoadError("its answer is not usable JSON");
  return data;
}

/** The first answer, and for a history the pages after it. Pages stay on the first one's origin, with its headers. */
async function getPages(
  endpoint: ContextEndpoint,
  url: string,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<unknown[]> {
  const pages: unknown[] = [];
  for (let page = new URL(url); ; ) {
    pages.push(await getJson(page.href, headers, signal));
    const next = endpoint.history?.next_page && at(pages.at(-1), endpoint.history.next_page);
    if (!next) return pages;
    if (pages.length === endpoint.history?.max_pages)
      throw new LoadError(`it has more than ${pages.length} pages (raise history.max_pages)`);
    if (typeof next === "string" && /^(?:https?:|[/?])/.test(next)) page = new URL(next, page);
    else page.searchParams.set(endpoint.history?.page_parameter ?? "", String(next));
    if (page.origin !== new URL(url).origin) throw new LoadError("its next page is on another host");
  }
}

function turnsOf(pages: unknown[], mapping: NonNullable<ContextEndpoint["history"]>): Turn[] {
  return pages.flatMap((page) => {
    const items = at(page, mapping.items);
    if (!Array.isArray(items)) throw new LoadError(`its answer has no list at "${mapping.items}"`);
    return items.flatMap((item): Turn[] => {
      const [text, role, time] = [mapping.text, mapping.role, mapping.at].map((path) =>
        path ? at(item, path) : undefined,
      );
      // A role that the mapping does not know is taken as a note, the one that is never shown to the customer.
      const known = Turn.shape.role.catch("note").parse(valueAt(mapping.roles, [String(role)]) ?? role);
      return typeof text === "string" ? [{ role: known, text, ...(time ? { at: String(time) } : {}) }] : [];
    });
  });
}

export function createEndpointLoader(config: Config): LoadEndpoints {
  const cache = new LRUCache<string, unknown[]>({
    maxSize: 20_000_000,
    sizeCalculation: (pages) => JSON.stringify(pages).length,
  });
  const endpoints = config.policy.context.endpoints.map((endpoint) => {
    const setting = `context.endpoints.${endpoint.name}.headers_from_env`;
    return {
      endpoint,
      headers: Object.fromEntries(
        Object.entries(endpoint.headers_from_env).map(([header, name]) => [header, config.variable(name, setting)]),
      ),
    };
  });

  return (request, signal) => {
    const lacks = (field: string): boolean =>
      [undefined, null, ""].includes(valueAt(request.customer_context, [field]) as string);
    const asked = endpoints.flatMap(({ endpoint, headers }) => {
      const fields = Object.entries(endpoint.fields).filter(([field]) => endpoint.owns.includes(field) || lacks(field));
      const history = request.history?.length ? undefined : endpoint.history;
      return fields.length > 0 || history ? [{ endpoint, headers, fields, history }] : [];
    });
    return Promise.all(
      asked.map(async ({ endpoint, headers, fields, history }): Promise<EndpointResult> => {
        const timeout = AbortSignal.timeout(endpoint.timeout_ms);
        try {
          const url = urlFor(endpoint.url, request);
          const key = `${endpoint.name} ${url}`;
          const cached = cache.get(key);
          const pages = cached ?? (await getPages(endpoint, url, headers, AbortSignal.any([signal, timeout])));
          if (!cached && endpoint.cache_seconds > 0)
            cache.set(key, pages, { ttl: Math.ceil(endpoint.cache_seconds * 1000) });
          return {
            endpoint,
            fields: Object.fromEntries(fields.map(([field, path]) => [field, at(pages[0], path) ?? null])),
            absentPaths: fields.map(([, path]) => path).filter((path) => at(pages[0], path) === undefined),
            history: history && turnsOf(pages, history),
          };
        } catch (error) {
          const unreached = timeout.aborted || signal.aborted ? "it did not answer in time" : "it could not be reached";
          return {
            endpoint,
            failure: error instanceof LoadError ? error.message : unreached,
            lacksHistory: Boolean(history),
          };
        }
      }),
    );
  };
}
