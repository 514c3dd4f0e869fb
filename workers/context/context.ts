import { leavesOf } from "../../shared/basics/json.ts";
import type { CheckRequest } from "../../shared/domain/check-request.ts";
import type { Meter } from "../../shared/domain/ports/meter.ts";
import type { ContextOutput, Loaded } from "../../shared/domain/stage-outputs.ts";
import { messageOf } from "../../shared/messages/catalog.ts";
import type { Config } from "../../shared/policy/config.ts";
import { languageNamed } from "../../shared/reading/text/language.ts";
import { draftOf } from "../../shared/reading/ticket/draft.ts";
import type { Ticket } from "../../shared/reading/ticket/ticket.ts";
import { customerLanguageOf, messageSentences, ticketOf } from "../../shared/reading/ticket/ticket.ts";
import type { Compute, Stage, TextWork } from "../../shared/runtime/stage.ts";
import { type EndpointResult, type LoadEndpoints, warningOf } from "./endpoints.ts";
import type { KnowledgeBases, Query } from "./knowledge/knowledge-base.ts";
import { classifyRisk } from "./risk.ts";

export interface ContextPorts {
  loadEndpoints: LoadEndpoints;
  meter: Pick<Meter, "contextAsked">;
  knowledge: KnowledgeBases;
  compute: Compute;
}

/** A field that an endpoint owns is never taken from the request, not even when the endpoint fails. */
function loadedFrom(results: EndpointResult[]): Loaded {
  const loaded: Loaded = {};
  for (const result of results) {
    const fields =
      "failure" in result ? Object.fromEntries(result.endpoint.owns.map((field) => [field, null])) : result.fields;
    loaded.customer_context = { ...loaded.customer_context, ...fields };
    if ("history" in result && result.history) loaded.history = result.history;
  }
  return loaded;
}

const LONGEST_BACKGROUND = 4000;
const LONGEST_QUESTION = 4000;

const backgroundOf = ({ history, context }: Ticket): string =>
  [
    ...history.slice(-4).map(({ text }) => text),
    ...leavesOf(context)
      .slice(0, 100)
      .map(({ value }) => String(value)),
  ]
    .map((text) => text.slice(0, LONGEST_BACKGROUND / 4))
    .join("\n")
    .slice(0, LONGEST_BACKGROUND);

export interface Gathered {
  request: CheckRequest;
  loaded: Loaded;
}

export const knowledgeQueryOf: TextWork<Gathered, Omit<Query, "given">> = ({ request, loaded }) => {
  const ticket = ticketOf(request, loaded);
  return {
    question: messageSentences(ticket)
      .map(({ text }) => text)
      .join("\n")
      .slice(0, LONGEST_QUESTION),
    claims: draftOf(request.draft_reply).own.map(({ text }) => text),
    background: backgroundOf(ticket),
  };
};

export type Read = Pick<ContextOutput, "draft" | "draft_language" | "customer_language" | "risk">;

export const readContext: TextWork<Gathered, Read> = ({ request, loaded }, { config }) => {
  const draft = draftOf(request.draft_reply);
  const ticket = ticketOf(request, loaded);
  return {
    draft: draft.plain,
    draft_language: draft.language,
    customer_language:
      request.language && !/^auto$/i.test(request.language)
        ? languageNamed(request.language)
        : customerLanguageOf(ticket),
    risk: classifyRisk(ticket, draft.body, request.actions ?? [], config.profile(request.profile)),
  };
};

/** Asks the endpoints and the knowledge base. */
export async function gather(
  request: CheckRequest,
  { config, loadEndpoints, knowledge, meter, compute, signal }: ContextPorts & { config: Config; signal: AbortSignal },
): Promise<Omit<ContextOutput, keyof Read>> {
  const results = await loadEndpoints(request, signal);
  for (const result of results)
    meter.contextAsked(result.endpoint.name, "failure" in result ? result.failure : undefined);
  let loaded = loadedFrom(results);
  const profile = config.profile(request.profile);
  if (profile.context.knowledge_base || profile.uploads) {
    const query = await compute(knowledgeQueryOf, { request, loaded });
    const sources = await knowledge.search(profile, { ...query, given: request.retrieved_sources ?? [] });
    loaded = { ...loaded, sources };
  }
  const failures = results.filter((result) => "failure" in result);
  return {
    loaded,
    used_endpoints: results.length > 0,
    failed_required: failures.filter(({ endpoint }) => endpoint.required).map(({ endpoint }) => endpoint.name),
    cautions: failures
      .filter(({ lacksHistory }) => lacksHistory)
      .map(({ endpoint: { name } }) => messageOf("route.history_not_loaded", { name })),
    warnings: results.flatMap((result) => warningOf(result) ?? []),
  };
}

export const context: Stage<"context", ContextPorts> = async ({ check: { request } }, ports) => {
  const gathered = await gather(request, ports);
  return { ...(await ports.compute(readContext, { request, loaded: gathered.loaded })), ...gathered };
};
