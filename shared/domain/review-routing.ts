import type { Result } from "./check-record.ts";
import { isVerdict, profileOf } from "./check-record.ts";
import type { CallbackOn } from "./check-request.ts";
import type { EventName } from "./destination.ts";
import type { Policy, Subscription } from "./policy.ts";
import type { ReviewItem, ReviewQueue } from "./review.ts";
import type { Stored } from "./stage-outputs.ts";
import type { Submission } from "./submission.ts";
import type { Route } from "./verdict.ts";

/** Where a result goes. A delivery is named EVENT-TARGET. */
export interface FollowUp {
  item?: ReviewItem;
  onFinish: string[];
  onClose: string[];
  callback_url?: string;
}

/** What destinations are chosen by. */
export interface Subject {
  decision: string;
  team: Route["team"];
  profile: string;
}

/** A chat hears of what needs a person. A webhook hears of the outcome too. */
const usualEvents = ({ kind }: Subscription): EventName[] =>
  kind === "webhook" ? ["verdict", "escalated", "reviewed"] : ["verdict", "escalated", "revoked"];

export function deliveriesFor(
  event: EventName,
  { decision, team, profile }: Subject,
  { subscriptions }: Policy,
): string[] {
  // A blocked draft that needs a specialist is an escalation to that team as well.
  const decisions = decision === "block" && team ? [decision, "escalate"] : [decision];
  const wants = (destination: Subscription): boolean =>
    (destination.events ?? usualEvents(destination)).includes(event) &&
    (event === "revoked" ||
      ((destination.decisions?.some((wanted) => decisions.includes(wanted)) ?? true) &&
        (destination.teams?.some((wanted) => wanted === team) ?? true))) &&
    (destination.profiles?.includes(profile) ?? true);
  return subscriptions.filter(wants).map(({ name }) => `${event}-${name}`);
}

function queuesOf(result: Result): ReviewQueue[] {
  if (!isVerdict(result)) return result.decision === "human_review" ? ["actions"] : [];
  const { action, team, opens } = result.route;
  if (action === "auto_send") return [];
  if (action === "block") return [opens === "incident" ? "incidents" : "blocked", ...(team ? [team] : [])];
  return [team ?? "operator"];
}

const EXCERPT = 140;

function itemOf(
  { id, received_at }: Submission<unknown>,
  result: Result,
  { request }: Stored,
  policy: Policy,
): ReviewItem | undefined {
  const { enabled, due_minutes } = policy.profileOrDefault(profileOf(result)).review;
  const queues = queuesOf(result);
  if (!enabled || queues.length === 0) return undefined;
  const { text, codes, ...facts } = isVerdict(result)
    ? {
        ...result.risk,
        score: result.score,
        codes: result.issues.map(({ code }) => code),
        text: request?.customer_message ?? request?.draft_reply ?? "",
      }
    : {
        topic: null,
        tier: "high" as const,
        score: null,
        codes: result.audit.error_codes,
        text: result.actions[0]?.action_preview ?? result.audit.contract,
      };
  const sla = Date.parse(request?.sla_due_at ?? "") || Number.POSITIVE_INFINITY;
  return {
    id,
    queues,
    turn: 0,
    received_at: new Date(received_at).toISOString(),
    due_at: new Date(Math.min(sla, received_at + due_minutes[facts.tier] * 60_000)).toISOString(),
    ticket_id: request?.ticket_id ?? null,
    profile: profileOf(result),
    decision: result.decision,
    ...facts,
    codes: [...new Set(codes)],
    excerpt: text
      .slice(0, EXCERPT * 4)
      .replace(/\s+/g, " ")
      .slice(0, EXCERPT)
      .toWellFormed(),
  };
}

/** `final` and `review` wait for the item to close. When no item opens, `final` is the verdict and `review` is nothing. */
function callbackEventOf(on: CallbackOn, opensItem: boolean): EventName | undefined {
  if (on !== "verdict" && opensItem) return "reviewed";
  return on === "review" ? undefined : "verdict";
}

const NOWHERE: FollowUp = { onFinish: [], onClose: [] };

/** The mended text's check stands in for the draft, so the draft needs no person and only programs hear of it. */
function followUpOfRevised({ callback }: Submission<unknown>, subject: Subject, policy: Policy): FollowUp {
  const webhooks = { ...policy, subscriptions: policy.subscriptions.filter(({ kind }) => kind === "webhook") };
  const url = callback?.on === "verdict" ? callback.url : undefined;
  const heard = policy.profileOrDefault(subject.profile).shadow ? [] : deliveriesFor("verdict", subject, webhooks);
  return { onFinish: [...(url ? ["verdict-callback"] : []), ...heard], onClose: [], callback_url: url };
}

/** A callback gets at most one event. It is the caller's own answer, so it comes in shadow mode too. */
export function followUpOf(submission: Submission<unknown>, result: Result, stored: Stored, policy: Policy): FollowUp {
  const { callback, revises } = submission;
  const subject = {
    decision: result.decision,
    team: isVerdict(result) ? result.route.team : null,
    profile: profileOf(result),
  };
  // When a mended text does not pass, it is the original draft that goes to a person.
  if (revises && result.decision !== "send") return NOWHERE;
  if (isVerdict(result) && result.revised) return followUpOfRevised(submission, subject, policy);
  const isShadow = isVerdict(result) && policy.profileOrDefault(result.audit.profile).shadow;
  const item = isShadow ? undefined : itemOf(submission, result, stored, policy);
  const callbackEvent = callback && callbackEventOf(callback.on, Boolean(item));
  const deliveries = (event: EventName): string[] => [
    ...(event === callbackEvent ? [`${event}-callback`] : []),
    ...(isShadow ? [] : deliveriesFor(event, subject, policy)),
  ];
  return { item, onFinish: deliveries("verdict"), onClose: deliveries("reviewed"), callback_url: callback?.url };
}
