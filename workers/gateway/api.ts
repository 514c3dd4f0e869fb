import swagger, { type StaticDocumentSpec } from "@fastify/swagger";
import swaggerUi from "@fastify/swagger-ui";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { isObject } from "../../shared/basics/json.ts";
import type { Access, ApiRoute, Call } from "../../shared/domain/api-route.ts";
import { takesQuery } from "../../shared/domain/api-route.ts";
import { inputReader, isNamed } from "../../shared/domain/read-input.ts";
import { notForAPanel, notFound } from "../../shared/domain/refusal.ts";
import { isRecordId, isValidationId } from "../../shared/domain/submission.ts";
import type { Authorize, Caller } from "./access.ts";
import { readBody } from "./body.ts";
import type { Answer, Intake } from "./intake.ts";
import { openApiDocument, WaitQuery } from "./openapi.ts";
import type { Preview } from "./previews.ts";

const readQuery = inputReader(WaitQuery, "invalid_request");
const waitMsOf = ({ query }: FastifyRequest): number => readQuery({ ...(query as object) }, "In the URL, ").wait * 1000;

/** A key in the body wins over the header's. */
function withKey({ body = {}, headers }: FastifyRequest): unknown {
  const key = headers["idempotency-key"];
  const hasOwn = isObject(body) && [body.idempotency_key, body.request_id].some(isNamed);
  return key && isObject(body) && !hasOwn ? { ...body, idempotency_key: key } : body;
}

function respond(reply: FastifyReply, answer: Answer | undefined): FastifyReply {
  if (!answer) throw notFound();
  return reply.code(answer.status === "pending" ? 202 : 200).send(answer);
}

export interface ApiPorts {
  intake: Intake;
  preview: Preview;
  authorize: Authorize;
  /** A panel calls from a page of another origin. Its key is what guards the gateway then, and no cookie counts. */
  hasPanels: boolean;
}

const FOR_ANY_ORIGIN = {
  "access-control-allow-origin": "*",
  "access-control-allow-headers": "authorization, content-type, idempotency-key",
  "access-control-expose-headers": "retry-after",
  "access-control-max-age": "7200",
};

export async function addApi(
  server: FastifyInstance,
  { intake, preview, authorize, hasPanels }: ApiPorts,
  routes: ApiRoute[],
): Promise<void> {
  const document = openApiDocument(routes);
  server.get("/openapi.json", async () => document);
  await server.register(swagger, { mode: "static", specification: { document } as unknown as StaticDocumentSpec });
  await server.register(swaggerUi, { routePrefix: "/docs", theme: { title: "Draftgate API" }, validatorUrl: false });

  const callers = new WeakMap<FastifyRequest, Caller>();
  const callerOf = (request: FastifyRequest): Caller => callers.get(request) as Caller;
  // The key is looked at before the body is read.
  const guard = (access: Access) => ({
    async onRequest(request: FastifyRequest, reply: FastifyReply): Promise<void> {
      reply.header("cache-control", "no-store");
      if (hasPanels && access === "panel") reply.headers(FOR_ANY_ORIGIN);
      callers.set(request, await authorize(request.headers.authorization, access));
    },
  });

  await server.register(async (api) => {
    api.removeAllContentTypeParsers();
    api.addContentTypeParser("*", { parseAs: "buffer" }, async ({ headers }: FastifyRequest, bytes: Buffer) =>
      readBody(bytes, headers["content-type"]),
    );

    if (hasPanels) api.options("/v1/*", (_request, reply) => reply.code(204).headers(FOR_ANY_ORIGIN).send());
    api.post("/v1/previews", guard("panel"), async (request) => preview(request.body ?? {}, callerOf(request)));

    for (const [kind, access] of [
      ["checks", "panel"],
      ["validations", "caller"],
    ] as const) {
      api.post(`/v1/${kind}`, guard(access), async (request, reply) => {
        const wait_ms = waitMsOf(request);
        const receipt = await intake.submit(kind, withKey(request), callerOf(request));
        return respond(reply.header("location", `/v1/${kind}/${receipt.id}`), await intake.answer(receipt, wait_ms));
      });
      api.get<{ Params: { id: string } }>(`/v1/${kind}/:id`, guard(access), async (request, reply) => {
        const { id } = request.params;
        if (!isRecordId(id) || isValidationId(id) !== (kind === "validations")) throw notFound();
        const { panel, allow } = callerOf(request);
        if (panel && !panel.made(id)) throw notForAPanel("read a check that it did not make");
        return respond(reply, await intake.answer({ id, replayed: false }, waitMsOf(request), allow));
      });
    }

    for (const { method, path, access, input, handle } of routes) {
      const read = input && inputReader(input, "invalid_request");
      api.route<{ Params: Call<Access, unknown>["params"] }>({
        method,
        url: path,
        ...guard(access),
        async handler(request) {
          const { params, query, body = {}, ip } = request;
          return handle({
            ...callerOf(request),
            params,
            ip,
            input: read?.(takesQuery(method) ? { ...(query as object) } : body) ?? {},
          });
        },
      });
    }
  });
}
