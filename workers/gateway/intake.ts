import { profileOf } from "../../shared/domain/check-record.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import type { Claim, Records, Waiter } from "../../shared/domain/ports/records.ts";
import { notForAPanel } from "../../shared/domain/refusal.ts";
import { currentResult } from "../../shared/domain/release.ts";
import type { Submission } from "../../shared/domain/submission.ts";
import { isValidationId } from "../../shared/domain/submission.ts";
import type { PendingValidation, ValidationResult } from "../../shared/domain/validation.ts";
import type { PendingVerdict, Verdict } from "../../shared/domain/verdict.ts";
import { faultOfCallback } from "../../shared/policy/callback-url.ts";
import type { Config } from "../../shared/policy/config.ts";
import type { CurrentConfig } from "../../shared/policy/edits.ts";
import { policyToStore } from "../../shared/policy/stored-policy.ts";
import { scrubbed } from "../../shared/reading/sensitive/scrub.ts";
import type { Pipeline } from "../../shared/runtime/pipeline.ts";
import type { QueuedRunner } from "../../shared/runtime/queued.ts";
import { keyOf } from "../../shared/runtime/submission.ts";
import type { Caller } from "./access.ts";

export type Kind = "checks" | "validations";
export type Answer = Verdict | PendingVerdict | ValidationResult | PendingValidation;

export interface Receipt {
  id: string;
  replayed: boolean;
  /** True when the record was made this very moment. */
  isNew?: boolean;
}

/** The way in, for HTTP and for a caller's own jobs. `allow` is given the profile, and throws to refuse it. */
export interface Intake {
  submit(kind: Kind, input: unknown, caller?: Pick<Caller, "allow" | "profiles" | "panel">): Promise<Receipt>;
  /** Undefined when there is no such record. */
  answer(receipt: Receipt, wait_ms: number, allow?: (profile: string) => void): Promise<Answer | undefined>;
}

export interface IntakePorts {
  pipeline: Pick<Pipeline, "acceptCheck" | "acceptValidation">;
  records: Pick<Records, "claim">;
  waiter: Waiter;
  config: Config;
  currentConfig: CurrentConfig;
  drive: QueuedRunner["drive"];
}

export function createIntake({ pipeline, records, waiter, drive, config, currentConfig }: IntakePorts): Intake {
  async function claim(submission: Submission<unknown>, terms: Claim): Promise<Receipt> {
    const fault = submission.callback && faultOfCallback(submission.callback.url, config);
    if (fault) throw new InputError("callback_not_allowed", fault);
    const id = await records.claim(submission, terms);
    // The claim is what counts. If this job is lost, the sweeper adds it again.
    if (id === submission.id) drive(id, [], Boolean(terms.isBulk)).catch(() => {});
    return { id, replayed: id !== submission.id, isNew: id === submission.id };
  }

  return {
    async submit(kind, input, caller) {
      if (kind === "validations") {
        const validation = pipeline.acceptValidation(input);
        const { profile, ticket_id } = validation.request;
        if (profile) caller?.allow(profile);
        return claim(validation, {
          policy: () => policyToStore(config),
          key: keyOf(validation.request),
          ticket_id,
          space: config.profile(profile).ticket_space,
        });
      }
      const current = await currentConfig();
      const panel = caller?.panel;
      const check = panel
        ? { ...pipeline.acceptCheck(panel.requestOf(input), current), id: panel.newCheckId() }
        : pipeline.acceptCheck(input, current);
      if (panel && check.callback) throw notForAPanel("ask for a callback");
      const { profile = "default", ticket_id, priority } = check.request;
      caller?.allow(profile);
      const { shadow, ticket_space } = current.profile(profile);
      return claim(check, {
        policy: () => policyToStore(current),
        key: keyOf(check.request),
        ticket_id,
        space: ticket_space,
        profile,
        covers: caller?.profiles,
        owner: panel?.name,
        supersedes: !shadow,
        isBulk: priority === "bulk",
      });
    },

    async answer({ id, replayed, isNew }, wait_ms, allow) {
      const found = await waiter.read(id, wait_ms, isNew);
      if (!found) return undefined;
      if (!isValidationId(id))
        allow?.("result" in found ? profileOf(found.result) : (found.submission.request.profile ?? "default"));
      if ("result" in found) return { ...currentResult(found), replayed };
      const pending = { schema_version: "1.0", status: "pending" } as const;
      return isValidationId(id)
        ? { ...pending, validation_id: id, safe_to_act: false }
        : {
            ...pending,
            check_id: id,
            ticket_id: scrubbed(found.submission.request.ticket_id ?? null),
            safe_to_send: false,
          };
    },
  };
}
