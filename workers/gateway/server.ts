import { STATUS_CODES } from "node:http";
import { type FastifyInstance, type FastifyReply, fastify } from "fastify";
import { MINUTE_MS } from "../../shared/basics/time.ts";
import { LIMITS } from "../../shared/domain/limits.ts";
import { Refusal, refusalFor } from "../../shared/domain/refusal.ts";
import { describeError } from "../../shared/runtime/telemetry/errors.ts";
import type { Logger } from "../../shared/runtime/telemetry/logger.ts";
import type { Metrics } from "../../shared/runtime/telemetry/metrics.ts";

export interface ServerPorts {
  /** Rejects when the process cannot do its work. */
  probe(): Promise<void>;
  metrics: Pick<Metrics, "registry" | "refused">;
  logger: Logger;
}

/** The server that every process has: health, readiness and metrics, with errors as problem+json. */
export function createServer({ probe, metrics, logger }: ServerPorts): FastifyInstance {
  const { registry } = metrics;

  /** When each reason for a 503 was last logged. One comes with every request, so it is logged once a minute. */
  const loggedAt = new Map<string, number>();

  function refuse(error: unknown, reply: FastifyReply): FastifyReply {
    const { status, code, message, more } = refusalFor(error);
    if (reply.request.url.startsWith("/v1/")) metrics.refused(status);
    if (status === 500) logger.error({ error: describeError(error) }, "request failed");
    if (status === 503) reply.header("retry-after", code === "redis_unavailable" ? 1 : 5);
    if (status === 503 && Date.now() - (loggedAt.get(code) ?? 0) > MINUTE_MS) {
      loggedAt.set(code, Date.now());
      logger.warn({ code }, "refusing requests");
    }
    if ("retry_after_seconds" in more) reply.header("retry-after", more.retry_after_seconds);
    if (status === 401) reply.header("www-authenticate", "Bearer");
    // Fastify would close the connection on a client that is still sending, which then never sees why.
    if (status === 413) reply.removeHeader("connection");
    return reply
      .code(status)
      .type("application/problem+json")
      .send({ type: "about:blank", title: STATUS_CODES[status], status, code, detail: message, ...more });
  }

  const server = fastify({
    bodyLimit: LIMITS.request_bytes,
    requestTimeout: 60_000,
    // A ticket's id can stand in a path.
    routerOptions: { maxParamLength: 5000 },
    return503OnClosing: false,
    frameworkErrors: (error, _request, reply) => void refuse(error, reply),
  });
  server.setErrorHandler((error, _request, reply) => refuse(error, reply));
  server.setNotFoundHandler((_request, reply) =>
    refuse(new Refusal(404, "not_found", "There is no such route. A gateway lists its routes at /docs."), reply),
  );

  // A connection that was busy when the server began to close would otherwise be kept alive, and hold it open.
  server.addHook("onSend", async (_request, reply) => {
    if (!server.server.listening) reply.header("connection", "close");
  });

  server.get("/healthz", async () => ({ status: "ok" }));
  server.get("/readyz", async () => {
    await probe();
    return { status: "ready" };
  });
  server.get("/metrics", async (_request, reply) => reply.type(registry.contentType).send(await registry.metrics()));
  return server;
}
