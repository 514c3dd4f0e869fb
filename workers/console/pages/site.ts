import type { Readable } from "node:stream";
import { parseCookie, stringifySetCookie } from "cookie";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { type ComponentChild, h, type VNode } from "preact";
import { render } from "preact-render-to-string";
import { hashOf } from "../../../shared/basics/hash.ts";
import { memoized } from "../../../shared/basics/memoized.ts";
import type { UploadedFile } from "../../../shared/domain/ports/uploads.ts";
import { UPLOAD_LIMITS } from "../../../shared/domain/ports/uploads.ts";
import { Refusal, refusalFor } from "../../../shared/domain/refusal.ts";
import type { User } from "../../../shared/domain/review.ts";
import type { Language } from "../../../shared/messages/catalog.ts";
import { readerLanguageFor } from "../../../shared/messages/catalog.ts";
import { describeError } from "../../../shared/runtime/telemetry/errors.ts";
import { ASSET_TYPES, readAsset } from "../assets.ts";
import { newToken, SESSION_MS } from "../logins.ts";
import type { Services } from "../services.ts";
import { Problem } from "../views/login.tsx";
import { type Visit, VisitContext } from "../views/visit.ts";
import type { Form, Posted } from "./forms.ts";
import { formOf, readForms } from "./forms.ts";

/** One request to a page, from someone who may see it. */
export interface PageCall<U> {
  user: U;
  /** The query of a GET, or the form of a POST. Empty fields are left out. */
  form: Form;
  query: Form;
  files: UploadedFile[];
  headers: FastifyRequest["headers"];
  language: Language;
  id: string;
  token: string;
  ip: string;
  /** The address of the page, or of the one that the form was on. */
  here: string;
  setCookie(name: keyof typeof COOKIES, value: string): void;
}

export type PageAnswer =
  { page: VNode; status?: number } | { redirect: string } | { download: Readable; name: string; type: string };

export interface Site {
  open(method: "GET" | "POST", path: string, handle: (call: PageCall<User | undefined>) => Promise<PageAnswer>): void;
  for(
    role: User["role"],
    method: "GET" | "POST",
    path: string,
    handle: (call: PageCall<User>) => Promise<PageAnswer>,
  ): void;
  /** A lead's POST that may carry files. Nobody else's is read past the usual limit. */
  upload(path: string, handle: (call: PageCall<User>) => Promise<PageAnswer>): void;
}

const COOKIES = {
  session: ["draftgate_session", SESSION_MS / 1000],
  language: ["draftgate_language", 365 * 86_400],
} as const;

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "cache-control": "no-store",
};

/** Only a page of this site can know it, since the cookie is closed to scripts. A visitor has a cookie before signing in too. */
const csrfOf = (token: string): string => hashOf(["csrf", token]);

/** A link from outside cannot send a visitor on to another site. */
export const ownPage = (path = ""): string => (/^\/review(?:[/?][\x21-\x7e]*)?$/.test(path) ? path : "/review");

/** These tell a page what has just happened, so they are no part of its address. */
const NEWS = /(?<=[?&])(?:done|sent|undone|closed|replayed|erased|taken|labelled|saved)=[^&]*&?/g;

/** The refusal that a page shows beside what was typed. A fault of the gate's own is thrown again, and is logged. */
export function refusalToShow(error: unknown): Refusal {
  const refusal = refusalFor(error);
  if (refusal.status === 500) throw error;
  return refusal;
}

function requireRole(role: User["role"], user: User | undefined): User {
  if (!user || (role === "lead" && user.role !== "lead"))
    throw new Refusal(403, "needs_lead", "Only a lead may do this.");
  return user;
}

/** What every page has: the session, the language, the CSRF check, the headers, and errors as pages. */
export function createSite(
  server: FastifyInstance,
  { users, items, samples, controls, config, logger }: Services,
): Site {
  const isHttps = config.policy.delivery.public_url?.startsWith("https:");
  const visits = new WeakMap<FastifyRequest, Visit>();

  function setCookie(reply: FastifyReply, which: keyof typeof COOKIES, value: string): void {
    const [name, maxAge] = COOKIES[which];
    const secure = isHttps || reply.request.headers["x-forwarded-proto"] === "https";
    reply.header(
      "set-cookie",
      stringifySetCookie(name, value, { path: "/review", httpOnly: true, sameSite: "lax", secure, maxAge }),
    );
  }

  function send(reply: FastifyReply, page: ComponentChild, status = 200): FastifyReply {
    const value = visits.get(reply.request) ?? { language: "en", csrf: "", here: "/review" };
    return reply
      .code(status)
      .headers(HEADERS)
      .type("text/html; charset=utf-8")
      .send(`<!doctype html>${render(h(VisitContext.Provider, { value }, page))}`);
  }

  readForms(server);
  server.setErrorHandler((error, request, reply) => {
    const isTooLarge =
      (error as { statusCode?: number }).statusCode === 413 &&
      request.routeOptions.bodyLimit === UPLOAD_LIMITS.request_bytes;
    const refusal = isTooLarge
      ? new Refusal(
          413,
          "upload_too_large",
          "One upload may have 50 MB, and each file 10 MB. Nothing was stored. Send fewer files at once.",
          { back: ownPage(request.url) },
        )
      : refusalFor(error);
    if (refusal.status === 500) logger.error({ error: describeError(error) }, "page failed");
    // Fastify would close the connection on a browser that is still sending, which then never shows why.
    if (refusal.status === 413) reply.removeHeader("connection");
    return send(reply, h(Problem, { refusal }), refusal.status);
  });
  for (const [name, type] of Object.entries(ASSET_TYPES)) {
    const content = readAsset(name);
    server.get(`/review/assets/${name}`, (_request, reply) =>
      reply
        .headers({ ...HEADERS, "cache-control": "max-age=300" })
        .type(type)
        .send(content),
    );
  }

  /** Who asks, and in which language. It is known before the body is read. */
  const visitorOf = memoized(async (request: FastifyRequest, reply: FastifyReply) => {
    const cookies = parseCookie(request.headers.cookie ?? "");
    const given = cookies[COOKIES.session[0]];
    const token = given || newToken();
    if (!given) setCookie(reply, "session", token);
    const language = readerLanguageFor(cookies[COOKIES.language[0]] ?? request.headers["accept-language"] ?? "");
    const visit: Visit = { language, csrf: csrfOf(token), here: "/review" };
    visits.set(request, visit);
    return { token, visit, user: given ? await users.userOf(given) : undefined };
  });

  const forUploads = {
    bodyLimit: UPLOAD_LIMITS.request_bytes,
    async onRequest(request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
      const { user } = await visitorOf(request, reply);
      if (user) return void requireRole("lead", user);
      const back = ownPage(`${request.url}${request.url.includes("?") ? "&" : "?"}undone=form`);
      return reply
        .headers(HEADERS)
        .redirect(`/review/login?${new URLSearchParams({ next: back, undone: "form" })}`, 303);
    },
  };

  const add = (
    method: "GET" | "POST",
    path: string,
    needsUser: boolean,
    handle: Parameters<Site["open"]>[2],
    options = {},
  ): unknown =>
    server.route<{ Params: { id?: string }; Body: Posted | undefined }>({
      ...options,
      method,
      url: `/review${path}`,
      async handler(request, reply) {
        const { headers, url, params, ip } = request;
        const { form: body = {}, files = [] } = request.body ?? {};
        const { token, visit, user } = await visitorOf(request, reply);
        const query = formOf(new URLSearchParams(url.split("?").slice(1).join("?")));
        const here = method === "GET" ? url.replace(NEWS, "").replace(/[?&]$/, "") : ownPage(body.here);
        Object.assign(visit, { here, undone: query.undone });
        const isCrossSite = !["same-origin", "none", undefined].includes(
          headers["sec-fetch-site"] as string | undefined,
        );
        // The page that a form came from then says that nothing was done, and what was typed is still there.
        const undone = body.enabled === "false" ? "stop" : "form";
        const back = method === "GET" ? url : `${here}${here.includes("?") ? "&" : "?"}undone=${undone}`;
        if (needsUser && !user && !(method === "POST" && isCrossSite)) {
          const login = new URLSearchParams({ next: back, ...(method === "POST" && { undone }) });
          return reply.headers(HEADERS).redirect(`/review/login?${login}`, 303);
        }
        if (method === "POST" && (isCrossSite || hashOf(body.csrf) !== hashOf(visit.csrf)))
          throw new Refusal(
            403,
            "stale_form",
            "The form is out of date, so nothing was done. Go back, and press again.",
            {
              back,
            },
          );

        const answer = await handle({
          user,
          query,
          files,
          headers,
          language: visit.language,
          form: method === "GET" ? query : body,
          id: params.id ?? "",
          token,
          ip,
          here,
          setCookie: (which, value) => setCookie(reply, which, value),
        });
        if ("redirect" in answer) return reply.headers(HEADERS).redirect(answer.redirect, 303);
        if ("download" in answer)
          return reply
            .headers({ ...HEADERS, "content-disposition": `attachment; filename="${answer.name}"` })
            .type(answer.type)
            .send(answer.download);
        if (user) {
          const [counts, unlabelled, { stop, certificates }] = await Promise.all([
            items.counts(),
            samples.waiting(),
            controls.read(),
          ]);
          const revoked = [...certificates].flatMap(([profile, { revocation }]) => (revocation ? [profile] : []));
          visit.signedIn = { user, counts, unlabelled, stop, revoked };
        }
        return send(reply, answer.page, answer.status);
      },
    });

  return {
    open: (method, path, handle) => add(method, path, false, handle),
    for: (role, method, path, handle) =>
      add(method, path, true, async (call) => handle({ ...call, user: requireRole(role, call.user) })),
    upload: (path, handle) =>
      add("POST", path, true, (call) => handle({ ...call, user: call.user as User }), forUploads),
  };
}
