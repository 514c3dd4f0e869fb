import type { Dashboard } from "@grafana/grafana-foundation-sdk/dashboard";
import { dashboard } from "./dashboard.ts";
import { bars, type Colours, type Drawn, graph, stat } from "./panels.ts";
import { gauge, inRange, ofFleet, perMinute } from "./queries.ts";

const RED_FROM_ONE: Colours = ["green", [1, "red"]];

const autoSend = [
  stat(
    {
      title: "Kill switch",
      about: "1 while a lead has stopped auto-send.",
      queries: { on: gauge("auto_send_stopped") },
    },
    RED_FROM_ONE,
  ),
  stat(
    {
      title: "Revoked",
      about: "1 when audits have revoked the profile's auto-send.",
      queries: { "{{profile}}": gauge("auto_send_revoked", "profile") },
    },
    RED_FROM_ONE,
  ),
  stat(
    {
      title: "Certificate's days left",
      about: "Only profiles that have a certificate are shown.",
      queries: { "{{profile}}": `(${gauge("certificate_expiry_timestamp_seconds", "profile")} - time()) / 86400` },
    },
    ["red", [5, "green"]],
  ),
  stat({
    title: "Blind labels",
    about: "Drafts that wait at /review/labels.",
    queries: { waiting: gauge("blind_labels_waiting") },
  }),
];

const decisions = [
  graph({
    title: "Decisions a minute",
    about: "What the gate made of drafts.",
    queries: { "{{decision}}": perMinute("checks", "decision") },
  }),
  graph({
    title: "Routes a minute",
    about: "Who got them next.",
    queries: { "{{action}}": perMinute("routes", "action") },
  }),
  graph({
    title: "Mended drafts a minute",
    about: "Drafts that the gate tried to mend, by whether a mended text passed.",
    queries: { "{{outcome}}": perMinute("revisions", "outcome") },
  }),
  bars({
    title: "Top issue codes",
    about: "Verdicts with each code, in the time shown. A policy's own questions count as custom.",
    queries: { "{{code}}": `sort_desc(topk(10, round(${inRange("issues", "code")}) > 0))` },
  }),
];

const recorded = (name: string, about: string, unit = "percentunit"): Drawn =>
  graph({ title: name, about: `${about} Over the last 15 minutes.`, unit, queries: { [name]: ofFleet(name) } });

const series = [
  [
    recorded("human_review_rate", "The share of checks that got review or escalate."),
    recorded("source_coverage", "The mean share of a draft's claims that a source supports."),
    recorded("validation_error_rate", "The share of model replies and submitted outputs that failed before repair."),
  ],
  [
    recorded("token_cost", "US dollars an hour, where the price is known.", "currencyUSD"),
    recorded("fallback_usage", "The share of checks in which the primary model gave no answer."),
    bars({
      title: "Why it fell back",
      about: "Checks with each reason, in the time shown.",
      queries: { "{{reason}}": `sort_desc(round(${inRange("fallback_usage", "reason")}) > 0)` },
    }),
  ],
];

const review = [
  graph({
    title: "Review backlog",
    about: "Open items. One item can be in two queues.",
    queries: { "{{queue}}": gauge("review_items", "queue") },
  }),
  graph({
    title: "Overdue reviews",
    about: "Open items past their due time.",
    queries: { "{{queue}}": gauge("review_overdue", "queue") },
  }),
  graph({
    title: "Reviews a minute",
    about: "What reviewers did.",
    queries: { "{{action}}": perMinute("reviews", "action") },
  }),
];

const week = [
  graph({
    title: "Bad among audited auto-sends",
    about: "From random audits, so it is unbiased. It starts again on Monday.",
    unit: "percentunit",
    queries: { "{{profile}}": gauge("quality", "profile", 'figure="audited_bad_rate"') },
  }),
  graph({
    title: "The gate against reviewers",
    about: "From the review queue, which is no random sample. It starts again on Monday.",
    unit: "percentunit",
    queries: {
      "{{profile}} {{figure}}": gauge(
        "quality",
        "profile, figure",
        'figure=~"agreement|false_allow_rate|false_block_rate"',
      ),
    },
  }),
  bars({
    title: "Cases behind the figures",
    about: "A figure that rests on few cases says little.",
    queries: {
      "{{profile}} {{figure}}": `${gauge("quality_cases", "profile, figure", 'figure=~"audited_bad_rate|agreement|false_allow_rate|false_block_rate"')} > 0`,
    },
  }),
  bars({
    title: "False alarms",
    about: "Issues that reviewers marked as wrong this week.",
    queries: { "{{code}}": `sort_desc(topk(10, sum by (code) (${gauge("quality_false_alarms", "profile, code")})))` },
  }),
];

export const QUALITY: Dashboard = dashboard("quality", "now-24h", {
  "Auto-send": [autoSend],
  Decisions: [decisions],
  "The five series": series,
  Review: [review],
  "This week": [week],
});
