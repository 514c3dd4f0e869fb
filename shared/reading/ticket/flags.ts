import type { CheckRequest } from "../../domain/check-request.ts";
import type { Profile } from "../../domain/profile.ts";
import { withWords } from "../languages/packs.ts";

/** The flags that a rule knows. Any other is a question for the model. */
export const KNOWN_FLAGS = [
  "do_not_promise_refund_without_check",
  "must_include_next_step_for_payment_issues",
] as const;

const OFF = withWords(/^\s*(?:<flags.off>|0|)\s*$/i);

/** The flags that are on, with their values. A request can turn a flag on, and never off. */
export function flagsOf(profile: Profile, request: CheckRequest): Map<string, unknown> {
  const { forbidden_phrases: _, ...requested } = request.policy ?? {};
  const isOn = ([, value]: [string, unknown]): boolean =>
    typeof value === "object" ? value !== null : !OFF.test(String(value));
  return new Map([...Object.entries(requested), ...Object.entries(profile.flags)].filter(isOn));
}
