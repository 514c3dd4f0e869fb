import { z } from "zod";
import { type ApiRoute, apiRoute } from "../../shared/domain/api-route.ts";
import { Name } from "../../shared/domain/check-request.ts";
import { ChangeNote } from "../../shared/domain/policy-edits.ts";
import { Delivery } from "../../shared/domain/ports/outbox.ts";
import { unknownFieldWarning } from "../../shared/domain/read-input.ts";
import { notForAPanel } from "../../shared/domain/refusal.ts";
import { Feedback, ItemQuery, QueueCounts, ReviewAction, ReviewItem, Stop, User } from "../../shared/domain/review.ts";
import { ValidationResult } from "../../shared/domain/validation.ts";
import { Verdict } from "../../shared/domain/verdict.ts";
import { QualityQuery, QualityReport, qualityReport } from "../../shared/evaluation/quality-report.ts";
import { recordFeedback } from "./feedback.ts";
import type { Services } from "./services.ts";

const Result = z.union([Verdict, ValidationResult]);
const Done = z.object({ status: z.literal("done") });
const DONE = { status: "done" } as const;
const AutoSend = z.object({ enabled: z.boolean(), stop: Stop.nullable() });
const autoSendOf = (stop: Stop | undefined): z.infer<typeof AutoSend> => ({ enabled: !stop, stop: stop ?? null });

const Credentials = z.object({ name: z.string().max(200), password: z.string().max(1000) });
export const AutoSendChange = z.object({ enabled: z.boolean(), reason: ReviewAction.shape.reason });

const TicketQuery = z.object({ profile: Name.optional().describe("Gives the ticket_space that the id belongs to.") });

export const BlindLabel = z.strictObject({ good: z.boolean().describe("Whether the draft is fit to send as it is.") });

const sessionRoutes = ({ signIn, users }: Services): ApiRoute[] => [
  apiRoute({
    method: "POST",
    path: "/v1/sessions",
    name: "signIn",
    summary: "Sign in, for a token that lasts 12 hours",
    access: "anyone",
    input: Credentials,
    answer: User.extend({ token: z.string() }),
    handle: ({ input, ip }) => signIn(input.name, input.password, ip),
  }),
  apiRoute({
    method: "DELETE",
    path: "/v1/sessions",
    name: "signOut",
    summary: "End this session",
    access: "reviewer",
    answer: Done,
    handle: ({ token }) => users.closeSession(token).then(() => DONE),
  }),
];

const itemRoutes = ({ items, actions, historyOf }: Services): ApiRoute[] => [
  apiRoute({
    method: "GET",
    path: "/v1/reviews",
    name: "listReviews",
    summary: "List open items, in the order in which they are due",
    access: "reviewer",
    input: ItemQuery,
    answer: z.object({ total: z.int(), items: z.array(ReviewItem), queues: QueueCounts }),
    handle: async ({ input }) => ({ ...(await items.list(input)), queues: await items.counts() }),
  }),
  apiRoute({
    method: "GET",
    path: "/v1/reviews/:id",
    name: "getReview",
    summary: "Read a check or a validation with its ticket",
    access: "reviewer",
    answer: z.object({
      result: Result,
      item: ReviewItem.nullable(),
      request: z.unknown().optional(),
      loaded: z.unknown().optional(),
      tool_names: z.array(z.string()).optional(),
      false_alarms: z.array(z.int()),
    }),
    handle: ({ params }) => actions.open(params.id),
  }),
  apiRoute({
    method: "POST",
    path: "/v1/reviews/:id",
    name: "decideReview",
    summary: "Decide an open item",
    access: "reviewer",
    input: ReviewAction,
    answer: Result,
    handle: ({ params, input, user }) => actions.act(params.id, input, user),
  }),
  ...(["PUT", "DELETE"] as const).map((method) =>
    apiRoute({
      method,
      path: "/v1/reviews/:id/false-alarms/:index",
      name: method === "PUT" ? "markFalseAlarm" : "unmarkFalseAlarm",
      summary: method === "PUT" ? "Mark an issue as a false alarm" : "Take that mark off",
      access: "reviewer",
      answer: Done,
      handle: ({ params }) =>
        actions.markFalseAlarm(params.id, Number(params.index), method === "PUT").then(() => DONE),
    }),
  ),
  apiRoute({
    method: "GET",
    path: "/v1/tickets/:id",
    name: "getTicket",
    summary: "List a ticket's results, newest first",
    access: "reviewer",
    input: TicketQuery,
    answer: z.object({ results: z.array(Result) }),
    handle: async ({ params, input }) => ({ results: await historyOf(params.id, input.profile) }),
  }),
];

const controlRoutes = ({ controls, setAutoSend, outbox, policies, eraseTicket }: Services): ApiRoute[] => [
  apiRoute({
    method: "GET",
    path: "/v1/auto-send",
    name: "getAutoSend",
    summary: "Read the kill switch",
    access: "reviewer",
    answer: AutoSend,
    handle: async () => autoSendOf((await controls.read()).stop),
  }),
  apiRoute({
    method: "PUT",
    path: "/v1/auto-send",
    name: "setAutoSend",
    summary: "Stop or resume auto-send across the fleet",
    access: "lead",
    input: AutoSendChange,
    answer: AutoSend,
    handle: async ({ input, user }) => autoSendOf(await setAutoSend(input.enabled, user, input.reason)),
  }),
  apiRoute({
    method: "GET",
    path: "/v1/changes",
    name: "listChanges",
    summary: "List what leads have changed, newest first",
    access: "operator",
    input: z.strictObject({ limit: z.int().min(1).max(10_000).default(100) }),
    answer: z.object({ changes: z.array(ChangeNote) }),
    handle: async ({ input }) => ({ changes: await policies.changes(input.limit) }),
  }),
  apiRoute({
    method: "GET",
    path: "/v1/deliveries/dead",
    name: "listDeadDeliveries",
    summary: "List the deliveries that were given up",
    access: "operator",
    input: ItemQuery.pick({ offset: true, limit: true }),
    answer: z.object({ total: z.int(), deliveries: z.array(Delivery) }),
    handle: ({ input }) => outbox.dead(input.offset, input.limit),
  }),
  apiRoute({
    method: "POST",
    path: "/v1/deliveries/replay",
    name: "replayDeliveries",
    summary: "Try one dead delivery again, or all",
    access: "operator",
    input: z.strictObject({ id: z.string().max(500).optional() }),
    answer: z.object({ replayed: z.int() }),
    handle: async ({ input }) => ({ replayed: await outbox.replay(input.id) }),
  }),
  apiRoute({
    method: "DELETE",
    path: "/v1/tickets/:id",
    name: "eraseTicket",
    summary: "Erase all that is stored for a ticket",
    access: "operator",
    input: TicketQuery,
    answer: z.object({ erased: z.int() }),
    handle: async ({ params, input, user }) => ({ erased: await eraseTicket(params.id, user, input.profile) }),
  }),
];

const qualityRoutes = (services: Services): ApiRoute[] => [
  apiRoute({
    method: "GET",
    path: "/v1/labels/next",
    name: "nextToLabel",
    summary: "Read a draft that waits for a blind label",
    access: "reviewer",
    answer: z.object({
      waiting: z.int(),
      item: z.object({ id: z.string(), request: z.unknown().optional() }).nullable(),
    }),
    handle: async () => ({ waiting: await services.samples.waiting(), item: await services.labelling.next() }),
  }),
  apiRoute({
    method: "POST",
    path: "/v1/labels/:id",
    name: "label",
    summary: "Give a draft its blind label",
    access: "reviewer",
    input: BlindLabel,
    answer: Done,
    handle: ({ params, input, user }) => services.labelling.label(params.id, input.good, user).then(() => DONE),
  }),
  apiRoute({
    method: "DELETE",
    path: "/v1/labels/:id",
    name: "undoLabel",
    summary: "Take back a blind label that you have just given",
    access: "reviewer",
    answer: Done,
    handle: ({ params, user }) => services.labelling.undo(params.id, user).then(() => DONE),
  }),
  apiRoute({
    method: "GET",
    path: "/v1/quality",
    name: "getQuality",
    summary: "Read the quality figures by week, and the certificates",
    access: "operator",
    input: QualityQuery,
    answer: QualityReport,
    handle: async ({ input }) => qualityReport(input, services, await services.currentConfig()),
  }),
];

export const reviewRoutes = (services: Services): ApiRoute[] => [
  apiRoute({
    method: "POST",
    path: "/v1/checks/:id/feedback",
    name: "sendFeedback",
    summary: "Record what people made of a check",
    access: "panel",
    input: Feedback.loose(),
    answer: Done.extend({ check_id: z.string(), warnings: z.array(z.string()) }),
    async handle({ params: { id }, input, allow, panel }) {
      if (panel && (!panel.made(id) || Object.keys(input).some((field) => field !== "final_text")))
        throw notForAPanel("give any feedback but the final_text of its own checks");
      await recordFeedback(id, Feedback.parse(input), allow, services);
      const unknown = Object.keys(input).filter((field) => !Object.hasOwn(Feedback.shape, field));
      return { check_id: id, ...DONE, warnings: unknown.map(unknownFieldWarning) };
    },
  }),
  ...sessionRoutes(services),
  ...itemRoutes(services),
  ...controlRoutes(services),
  ...qualityRoutes(services),
];
