import { memoized } from "../../basics/memoized.ts";
import type { FailureReason } from "../../domain/failure.ts";
import type { Meter } from "../../domain/ports/meter.ts";
import { addCosts, type Model, noUsage, type Task } from "../../domain/ports/model.ts";
import type { Usage } from "../../domain/stage-outputs.ts";
import type { Run } from "../../domain/submission.ts";
import { checkForm, formOf, mayBeRepaired } from "../../reading/model-output/form.ts";
import { readJson, withoutThinking } from "../../reading/model-output/read-json.ts";
import type { Endpoint, Prompt, Reply } from "./endpoint.ts";
import type { Guard } from "./guard.ts";
import { costOf } from "./price.ts";
import type { RecordedReplies } from "./recorded-replies.ts";

export interface ModelChoice {
  endpoint: Endpoint;
  guard: Guard;
  recordings?: RecordedReplies;
}

/** For one stage of one check, however often its job starts. */
const MOST_REQUESTS = 4;

/** Russian takes about two characters a token in the older tokenizers, and English four. */
const CHARACTERS_PER_TOKEN = 2;
const WORTH_A_RETRY: FailureReason[] = ["rate_limited", "provider_error", "unreachable"];

/** The system prompt is English, and the reply needs its room too. */
const roomIn = ({ settings }: Endpoint, system: string): number =>
  Math.floor((settings.context_tokens - settings.max_output_tokens - system.length / 3.5) * CHARACTERS_PER_TOKEN);

type Attempt<T> = { ok: true; value: T } | { ok: false; reason: FailureReason };

/**
 * The one layer that retries. Each endpoint gets at most two requests: the second is a retry after a passing fault,
 * or the one repair, which is only for syntax and schema. Then comes the next endpoint. A refusal goes to a person.
 */
export function createFallbackChain(
  choices: [ModelChoice, ...ModelChoice[]],
  repairPrompt: string,
  meter: Meter,
): Model {
  const knownForm = memoized(formOf);

  async function send(
    { endpoint, guard, recordings }: ModelChoice,
    prompt: Prompt,
    run: Run,
    usage: Usage,
  ): Promise<Reply> {
    const [system, ...rest] = prompt.messages;
    // Some servers cut a long prompt without a word, and would then judge half a draft.
    if ((rest[0]?.content.length ?? 0) > roomIn(endpoint, system?.content ?? ""))
      return { ok: false, reason: "context_overflow" };
    const recorded = recordings?.play(endpoint, prompt);
    const refused =
      (recorded ? undefined : await guard.admit(run.signal)) ??
      ((await run.countRequest()) > MOST_REQUESTS ? "request_limit" : undefined);
    if (refused) return { ok: false, reason: refused };
    const reply = recorded ?? (await endpoint.send(prompt, run.signal));
    usage.requests++;
    if (!reply.ok && reply.complaint) meter.modelComplained(endpoint.model, reply.complaint);
    const ran = reply.ok ? reply : reply.ran;
    const cost = ran?.tokens && costOf(endpoint, ran.tokens);
    if (ran) {
      meter.modelReplied(endpoint.model, ran.tokens, cost);
      usage.input_tokens += ran.tokens?.input ?? 0;
      usage.output_tokens += ran.tokens?.output ?? 0;
      usage.cost_usd = addCosts(usage.cost_usd, cost ?? null);
    }
    if (recorded) return reply;
    if (ran && (reply.ok || !["timeout", "deadline"].includes(reply.reason)))
      recordings?.record(endpoint, prompt, reply);
    await guard.record(reply, cost ?? 0);
    return reply;
  }

  const opening = async (
    task: Pick<Task<unknown>, "user">,
    system: string,
    { endpoint }: ModelChoice,
  ): Promise<Prompt["messages"]> => [
    { role: "system", content: system },
    { role: "user", content: await task.user(roomIn(endpoint, system)) },
  ];

  async function tryModel<T>(
    choice: ModelChoice,
    task: Task<T>,
    run: Run,
    usage: Usage,
    repairs: { left: number },
  ): Promise<Attempt<T>> {
    const form = knownForm(task.schema);
    let messages = await opening(task, task.system, choice);
    let reason: FailureReason | undefined;
    for (let request = 1; request <= 2; request++) {
      const reply = await send(choice, { messages, schema: form.schema }, run, usage);
      const isRepair = messages.length > 2;
      if (!reply.ok) {
        // A circuit that the first request opened says less than that request's own fault.
        if (!reason || reply.reason !== "circuit_open") reason = reply.reason;
        if (reply.reason === "truncated") note(task, usage, isRepair, ["truncated_output"]);
        if (WORTH_A_RETRY.includes(reply.reason)) continue;
        break;
      }
      const { value, faults } = checkForm(readJson(reply.text), form);
      const codes = faults.length > 0 ? faults.map(({ code }) => code) : task.checkMeaning(value as T);
      note(task, usage, isRepair, codes);
      if (codes.length === 0) return { ok: true, value: value as T };
      reason = codes.includes("truncated_output") ? "truncated" : "invalid_output";
      if (faults.length === 0 || !mayBeRepaired(faults) || request === 2 || repairs.left-- <= 0) break;
      const complaint = `${repairPrompt}\n${faults.map(({ message }) => message).join("\n")}`;
      messages = [
        ...messages,
        { role: "assistant", content: withoutThinking(reply.text) ?? "" },
        { role: "user", content: complaint },
      ];
    }
    return { ok: false, reason: reason ?? "provider_error" };
  }

  function note({ stage }: Pick<Task<unknown>, "stage">, usage: Usage, isRepair: boolean, codes: string[]): void {
    if (!isRepair) meter.validated(stage, codes.length === 0);
    usage.validation_errors = [...new Set([...usage.validation_errors, ...codes])];
  }

  return {
    async ask(task, run) {
      const usage = noUsage();
      const repairs = { left: 1 };
      let firstReason: FailureReason | null = null;
      for (const choice of choices) {
        const attempt = await tryModel(choice, task, run, usage, repairs);
        if (attempt.ok) return { ...attempt, model: choice.endpoint.model, fallback_reason: firstReason, usage };
        firstReason ??= attempt.reason;
        if (["refusal", "deadline", "spend_cap", "request_limit"].includes(attempt.reason)) break;
      }
      return { ok: false, reason: firstReason ?? "provider_error", usage };
    },

    async complete(task, run) {
      const usage = noUsage();
      const reply = await send(choices[0], { messages: await opening(task, task.system, choices[0]) }, run, usage);
      return reply.ok
        ? { ok: true, value: reply.text, model: choices[0].endpoint.model, fallback_reason: null, usage }
        : { ok: false, reason: reply.reason, usage };
    },
  };
}
