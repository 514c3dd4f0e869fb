import { resultOf } from "../../shared/domain/failure.ts";
import type { Profile } from "../../shared/domain/profile.ts";
import type { AggregatorOutput } from "../../shared/domain/stage-outputs.ts";
import type { Route } from "../../shared/domain/verdict.ts";
import type { StageInput } from "../../shared/runtime/stage.ts";

const LEAKS = ["secret_leak", "pii_leak", "pii_to_third_party"];

/** Why the policy wants a person to see a `send`, or undefined when it could go by itself. */
export function whyNotEligible(
  { check: { request, is_mixed }, scorer, aggregator }: StageInput<"router">,
  profile: Profile,
  isIntact: boolean,
): string | undefined {
  const { tiers, scored_by } = profile.auto_send;
  const tier = resultOf(aggregator)?.risk.tier ?? "high";
  const judged = resultOf(scorer);
  const judge = judged?.scored_by ?? "builtin";
  if (is_mixed) return "Processes of two releases shared this check.";
  if ([request, profile].some(({ forbidden_actions }) => forbidden_actions?.includes("send_without_review")))
    return "send_without_review is forbidden.";
  if (!scored_by.includes(judge)) {
    return judge === "builtin"
      ? "The built-in scorer cannot judge meaning. Set DRAFTGATE_MODEL, or add builtin to auto_send.scored_by."
      : `The ${judge} model judged it, and auto_send.scored_by does not list it.`;
  }
  if (!tiers.includes(tier)) return `The risk tier is ${tier}, and auto_send.tiers does not list it.`;
  if (judged?.cautions.length) return judged.cautions.join(" ");
  if (judged?.unjudged.length) return "No model judged this request's policy flags and rubric questions.";
  return isIntact ? undefined : "The draft holds a secret or an id, which is not stored.";
}

export const SHADOW_MODE = "The profile is in shadow mode: nothing is auto-sent, queued for review or announced.";

export function routeOf(aggregate: AggregatorOutput, profile: Profile, ineligible: string | undefined): Route {
  const { decision, reason, specialist, issues } = aggregate;
  switch (decision) {
    case "block":
      return {
        action: "block",
        team: specialist,
        reason,
        opens: issues.some(({ code, severity }) => severity === "critical" && LEAKS.includes(code))
          ? "incident"
          : "task",
      };
    case "escalate":
      return { action: "escalate", team: specialist, reason };
    case "review":
      return { action: "human_review", team: "qa", reason };
    case "edit":
      return { action: aggregate.missing_information.length > 0 ? "ask_customer" : "suggest_edit", team: null, reason };
    case "send": {
      const why = profile.shadow
        ? SHADOW_MODE
        : profile.auto_send.enabled
          ? ineligible
          : "Auto-send is off in this profile.";
      return { action: why ? "show_operator" : "auto_send", team: null, reason: why ?? reason };
    }
  }
}
