import type { FailureReason } from "../../../shared/domain/failure.ts";
import type { Complaint } from "../../../shared/domain/ports/model.ts";
import type { Config } from "../../../shared/policy/config.ts";
import { scrubbed } from "../../../shared/reading/sensitive/scrub.ts";
import { gateOn } from "../../../workers/in-process.ts";
import { printable } from "../../output/printable.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";
import { examineJudgement } from "./judgement.ts";

type ModelChoice = "primary" | "fallback";

const TRIAL = {
  customer_message: "When does the shop open on Saturday?",
  draft_reply: "On Saturdays the shop opens at 10 am.",
  retrieved_sources: [{ source_id: "hours", text: "The shop opens at 10 am on Saturdays." }],
};

function cureFor(reason: FailureReason, choice: ModelChoice): string {
  const setting = `models.${choice}`;
  const cures: Partial<Record<FailureReason, string>> = {
    unauthorized: `Check OPENAI_API_KEY, or the variable that ${setting}.api_key_env names.`,
    unreachable: `Check OPENAI_BASE_URL or ${setting}.base_url, and that the network lets it through.`,
    quota_exhausted: "Add credit at the provider.",
    rate_limited: `Set ${setting}.requests_per_minute to what the provider allows.`,
    timeout: `Raise ${setting}.timeout_ms, or use a faster model.`,
    deadline: "Raise DRAFTGATE_DEADLINE_MS, or use a faster model.",
    bad_request: `Check the model's name, ${setting}.output_mode and ${setting}.max_tokens_field.`,
    context_overflow: `Check ${setting}.context_tokens against the model's window, and that max_output_tokens leaves room in it.`,
    truncated: `Raise ${setting}.max_output_tokens.`,
    invalid_output: `Try another ${setting}.output_mode, or a stronger model.`,
  };
  return cures[reason] ?? "Look at the provider's status and log, and try again.";
}

const WRONG_URL = "Check OPENAI_BASE_URL or the endpoint's base_url, which usually ends in /v1, and the model's name.";
const LONGEST_QUOTE = 300;

/** Quoting the provider is safe, since the trial has no customer's text. A message that may hold a key is left out. */
function quoteOf({ status, message }: Complaint, keys: (string | undefined)[]): string {
  if (status === 401 || status === 403 || keys.some((key) => key && message.includes(key)))
    return `The server answered ${status}.`;
  return `The server said: "${printable(scrubbed(message)).slice(0, LONGEST_QUOTE)}".`;
}

/** The config with one model alone, so that no other can answer in its place. The primary's key goes to no other host. */
function alone(config: Config, choice: ModelChoice): Config {
  const { environment, policy } = config;
  const single = { ...environment, DRAFTGATE_FALLBACK_MODEL: undefined };
  if (choice === "primary") return { ...config, environment: single };
  const { primary, fallback } = policy.models;
  const settings = fallback.base_url
    ? fallback
    : { ...fallback, base_url: primary.base_url, api_key_env: fallback.api_key_env ?? primary.api_key_env };
  return {
    ...config,
    environment: {
      ...single,
      DRAFTGATE_MODEL: environment.DRAFTGATE_FALLBACK_MODEL,
      OPENAI_API_KEY: fallback.base_url ? undefined : environment.OPENAI_API_KEY,
    },
    policy: { ...policy, models: { ...policy.models, primary: settings } },
  };
}

/** Runs a whole check with the fleet's own prompts and schemas. */
async function examineAnswer(config: Config, choice: ModelChoice): Promise<Finding> {
  const subject = choice === "primary" ? "model" : "fallback";
  const name = config.environment.DRAFTGATE_MODEL;
  const started = performance.now();
  const complaints: Complaint[] = [];
  const gate = gateOn(config, {}, { modelComplained: (_, complaint) => complaints.push(complaint) });
  const { audit } = (await gate.check(TRIAL)).verdict;
  const took = `${((performance.now() - started) / 1000).toFixed(1)} s`;
  if (audit.fallback_reason) {
    const [complaint] = complaints;
    const { api_key_env, extra_headers } = config.policy.models.primary;
    const keys = [
      config.environment.OPENAI_API_KEY,
      api_key_env && config.variable(api_key_env, "api_key_env"),
      ...Object.values(extra_headers),
    ];
    const isElsewhere = complaint && (complaint.status < 400 || [404, 405].includes(complaint.status));
    const parts = [
      `${name} gave no answer (${[audit.fallback_reason, ...audit.validation_errors].join(", ")}).`,
      complaint && quoteOf(complaint, keys),
      isElsewhere ? WRONG_URL : cureFor(audit.fallback_reason, choice),
    ];
    return fail(subject, parts.filter(Boolean).join(" "));
  }
  const [stage, reason] = Object.entries(audit.failed_stages)[0] ?? [];
  if (stage)
    return fail(subject, `${stage} failed in a trial check (${reason}). Run \`draftgate check\` to see the error.`);
  if (!name) return ok(subject, "None is set, so the built-in scorer scores.");
  if (audit.model_requests === 0)
    return warn(
      subject,
      `The policy blocked the trial draft, so ${name} was not asked. Try it with \`draftgate check\`.`,
    );
  if (audit.cost_usd === null)
    return warn(
      subject,
      `${name} answered in ${took} at an unknown cost, which the spend alert and the daily cap miss. Set models.${choice}.price.`,
    );
  return ok(subject, `${name} answered a trial check in ${took}, for $${audit.cost_usd.toFixed(5)}.`);
}

async function examine(whole: Config, choice: ModelChoice): Promise<Finding[]> {
  const single = alone(whole, choice);
  // The trial tickets are made up, so no context endpoint is asked about them.
  const config = { ...single, policy: { ...single.policy, context: { endpoints: [] } } };
  const answered = await examineAnswer(config, choice);
  const isWorthPairs = answered.status !== "fail" && config.environment.DRAFTGATE_MODEL;
  return isWorthPairs ? [answered, await examineJudgement(config)] : [answered];
}

export async function examineModels(config: Config): Promise<Finding[]> {
  const choices: ModelChoice[] = config.environment.DRAFTGATE_FALLBACK_MODEL ? ["primary", "fallback"] : ["primary"];
  return (await Promise.all(choices.map((choice) => examine(config, choice)))).flat();
}
