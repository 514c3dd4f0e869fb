import { resultOf } from "../../shared/domain/failure.ts";
import type { Profile } from "../../shared/domain/profile.ts";
import type { AggregatorOutput } from "../../shared/domain/stage-outputs.ts";
import type { Route } from "../../shared/domain/verdict.ts";
import { because } from "../../shared/domain/verdict.ts";
import type { Message } from "../../shared/messages/catalog.ts";
import { messageOf } from "../../shared/messages/catalog.ts";
import type { StageInput } from "../../shared/runtime/stage.ts";

const LEAKS = ["secret_leak", "pii_leak", "pii_to_third_party"];

/** Why the policy wants a person to see a `send`. It is empty when the draft could go by itself. */
export function whyNotEligible(
  { check: { request, is_mixed }, context, scorer, aggregator }: StageInput<"router">,
  profile: Profile,
  isIntact: boolean,
): Message[] {
  const { tiers, scored_by } = profile.auto_send;
  const tier = resultOf(aggregator)?.risk.tier ?? "high";
  const judged = resultOf(scorer);
  const judge = judged?.scored_by ?? "builtin";
  if (is_mixed) return [messageOf("route.mixed")];
  if (context.ok && context.value.cautions.length > 0) return context.value.cautions;
  if ([request, profile].some(({ forbidden_actions }) => forbidden_actions?.includes("send_without_review")))
    return [messageOf("route.review_forbidden")];
  if (!scored_by.includes(judge))
    return [judge === "builtin" ? messageOf("route.builtin_scorer") : messageOf("route.judge_not_listed", { judge })];
  if (!tiers.includes(tier)) return [messageOf("route.tier", { tier })];
  if (judged?.cautions.length) return judged.cautions;
  if (judged?.unjudged.length) return [messageOf("route.unjudged")];
  return isIntact ? [] : [messageOf("route.holds_secret")];
}

export const SHADOW_MODE = messageOf("route.shadow");

export function routeOf(aggregate: AggregatorOutput, profile: Profile, ineligible: Message[]): Route {
  const { decision, specialist, issues } = aggregate;
  const reason = because(aggregate.reasons);
  switch (decision) {
    case "block": {
      const isLeak = issues.some(({ code, severity }) => severity === "critical" && LEAKS.includes(code));
      return { action: "block", team: specialist, ...reason, opens: isLeak ? "incident" : "task" };
    }
    case "escalate":
      return { action: "escalate", team: specialist, ...reason };
    case "review":
      return { action: "human_review", team: "qa", ...reason };
    case "edit":
      return {
        action: aggregate.missing_information.length > 0 ? "ask_customer" : "suggest_edit",
        team: null,
        ...reason,
      };
    case "send": {
      const holds = profile.shadow
        ? [SHADOW_MODE]
        : profile.auto_send.enabled
          ? ineligible
          : [messageOf("route.auto_send_off")];
      return holds.length > 0
        ? { action: "show_operator", team: null, ...because(holds) }
        : { action: "auto_send", team: null, ...reason };
    }
  }
}
