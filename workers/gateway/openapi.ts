import { readFileSync } from "node:fs";
import { z } from "zod";
import type { JsonObject } from "../../shared/basics/json.ts";
import type { Access, ApiRoute } from "../../shared/domain/api-route.ts";
import { takesQuery } from "../../shared/domain/api-route.ts";
import { ChatRequest } from "../../shared/domain/chat.ts";
import { CheckRequest } from "../../shared/domain/check-request.ts";
import { PendingValidation, ValidationRequest, ValidationResult } from "../../shared/domain/validation.ts";
import { PendingVerdict, Verdict } from "../../shared/domain/verdict.ts";
import { PACKAGE_FILE } from "../../shared/policy/files.ts";
import { PreviewRequest } from "./previews.ts";

export const WaitQuery = z.object({
  wait: z.number().min(0).max(3600).default(30).describe("Seconds to wait for the result."),
});

const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.number(),
  code: z.string(),
  detail: z.string(),
});

const SCHEMAS = {
  CheckRequest: ChatRequest.extend({ draft_reply: CheckRequest.shape.draft_reply }),
  ChatRequest: ChatRequest.required({ messages: true }),
  PreviewRequest,
  Verdict,
  PendingVerdict,
  ValidationRequest,
  ValidationResult,
  PendingValidation,
  Problem,
};
type SchemaName = keyof typeof SCHEMAS;

const PROBLEMS = {
  400: "A bad request. The detail names the field and the cure.",
  401: "No valid API key.",
  403: "The API key may not use this profile.",
  404: "No such id, or its retention has ended.",
  409: "The idempotency key was used with another body.",
  413: "Past a limit.",
  429: "Past the rate limit of previews. Try again after Retry-After.",
  503: "Redis is unreachable or full, or the backlog is. Send the same request after Retry-After.",
};

function jsonSchemaOf(schema: z.ZodType): JsonObject {
  const { $schema: _, ...plain } = z.toJSONSchema(schema, { io: "input" });
  return plain;
}

/** Without these, the API's page fills every field with "string", which no gateway takes. */
const EXAMPLES: Partial<Record<SchemaName, object>> = {
  CheckRequest: {
    customer_message: "How long do I have to return the boots?",
    draft_reply: "You can return them within 30 days of delivery.",
    retrieved_sources: [{ source_id: "kb_returns", text: "Items can be returned within two weeks of delivery." }],
  },
  PreviewRequest: { customer_message: "Where is my refund?", draft_reply: "We have refunded it. The", partial: true },
  ValidationRequest: {
    contract: "message_intent",
    output: { intent: "sales", confidence: 0.9, needs_human_review: false, sources: ["mail"] },
    sources: [{ source_id: "mail", text: "How much is the team plan?" }],
  },
};

const refTo = (name: SchemaName): JsonObject => ({ $ref: `#/components/schemas/${name}` });

/** A check's draft is either given, or the last message of its chat. */
const schemaFor = (name: SchemaName): JsonObject =>
  name === "CheckRequest" ? { anyOf: [refTo(name), refTo("ChatRequest")] } : refTo(name);

const content = (name: SchemaName, type = "application/json"): JsonObject => ({
  content: { [type]: { schema: schemaFor(name), example: EXAMPLES[name] } },
});

const problems = (...statuses: (keyof typeof PROBLEMS)[]): JsonObject =>
  Object.fromEntries(
    statuses.map((status) => [
      status,
      { description: PROBLEMS[status], ...content("Problem", "application/problem+json") },
    ]),
  );

const PREVIEW = {
  operationId: "createPreview",
  summary: "Judge a draft without storing, queueing or approving it",
  requestBody: { required: true, ...content("PreviewRequest") },
  responses: {
    200: { description: "A verdict whose safe_to_send is false.", ...content("Verdict") },
    ...problems(400, 401, 403, 413, 429, 503),
  },
};

function pathsFor(path: string, noun: string, request: SchemaName, done: SchemaName, pending: SchemaName): JsonObject {
  const wait = { name: "wait", in: "query", schema: jsonSchemaOf(WaitQuery.shape.wait) };
  const responses = (...statuses: (keyof typeof PROBLEMS)[]): JsonObject => ({
    200: { description: "The result, whatever its decision.", ...content(done) },
    202: { description: "The wait ran out. Ask again by id.", ...content(pending) },
    ...problems(...statuses),
  });
  return {
    [path]: {
      post: {
        operationId: `create${noun}`,
        summary: `Submit a ${noun.toLowerCase()}`,
        parameters: [
          wait,
          {
            name: "Idempotency-Key",
            in: "header",
            schema: { type: "string" },
            description: "A key in the body wins over this one.",
          },
        ],
        requestBody: { required: true, ...content(request) },
        responses: responses(400, 401, 403, 409, 413, 503),
      },
    },
    [`${path}/{id}`]: {
      get: {
        operationId: `get${noun}`,
        summary: `Read a ${noun.toLowerCase()}`,
        parameters: [{ name: "id", in: "path", required: true, schema: { type: "string" } }, wait],
        responses: responses(400, 401, 403, 404, 503),
      },
    },
  };
}

const WHO: Record<Access, string> = {
  anyone: "Needs no key.",
  panel: "Needs an API key, which may be a panel's.",
  caller: "Needs an API key.",
  operator: "Needs an API key for every profile, or a lead's token.",
  reviewer: "Needs a reviewer's token.",
  lead: "Needs a lead's token.",
};

function operationOf({ method, path, name, summary, access, input, answer }: ApiRoute): JsonObject {
  const json = (schema: z.ZodType): JsonObject => ({
    content: { "application/json": { schema: jsonSchemaOf(schema) } },
  });
  const inPath = Array.from(path.matchAll(/:(\w+)/g), ([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const inQuery = Object.entries((takesQuery(method) && input?.shape) || {}).map(([name, field]) => ({
    name,
    in: "query",
    ...(!z.safeParse(field, undefined).success && { required: true }),
    schema: jsonSchemaOf(field),
  }));
  return {
    operationId: name,
    summary,
    description: WHO[access],
    ...(access === "anyone" && { security: [] }),
    parameters: [...inPath, ...inQuery],
    ...(!takesQuery(method) && input && { requestBody: json(input) }),
    responses: {
      200: { description: "Done.", ...json(answer) },
      default: {
        description: "A refusal. The detail says what to do.",
        ...content("Problem", "application/problem+json"),
      },
    },
  };
}

export function openApiDocument(routes: ApiRoute[]): JsonObject {
  const paths = {
    ...pathsFor("/v1/checks", "Check", "CheckRequest", "Verdict", "PendingVerdict"),
    "/v1/previews": { post: PREVIEW },
    ...pathsFor("/v1/validations", "Validation", "ValidationRequest", "ValidationResult", "PendingValidation"),
  } as Record<string, JsonObject>;
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route) };
  }
  const { version, description } = JSON.parse(readFileSync(PACKAGE_FILE, "utf8"));
  return {
    openapi: "3.1.0",
    info: { title: "Draftgate", version, description },
    security: [{ apiKey: [] }],
    paths,
    components: {
      securitySchemes: { apiKey: { type: "http", scheme: "bearer" } },
      schemas: Object.fromEntries(Object.entries(SCHEMAS).map(([name, schema]) => [name, jsonSchemaOf(schema)])),
    },
  };
}
