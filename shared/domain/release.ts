import type { Message } from "../messages/catalog.ts";
import { messageOf } from "../messages/catalog.ts";
import type { Certificate } from "./certificate.ts";
import type { CheckResult, Result } from "./check-record.ts";
import { isVerdict } from "./check-record.ts";
import type { Controls } from "./controls.ts";
import type { ValidationResult } from "./validation.ts";
import type { Verdict } from "./verdict.ts";
import { because } from "./verdict.ts";

/** The verdict, with its auto-send taken away if there is a reason. */
export function heldFor(reason: Message | undefined, verdict: Verdict): Verdict {
  if (!reason || !verdict.safe_to_send) return verdict;
  return {
    ...verdict,
    safe_to_send: false,
    approved_text: null,
    route: { action: "show_operator", team: null, ...because([reason]) },
  };
}

export const NO_CONTROLS: Controls = { stop: undefined, certificates: new Map() };

/** Why a certificate does not cover a pipeline now, or undefined when it does. */
export function lapseOf(
  { pipeline_hash, expires_at }: Certificate,
  pipelineHash: string,
): "changed" | "expired" | undefined {
  if (pipeline_hash !== pipelineHash) return "changed";
  return Date.parse(expires_at) <= Date.now() ? "expired" : undefined;
}

/**
 * A certificate's threshold holds whether or not the profile requires a certificate. So does its lapse or revocation,
 * since otherwise a profile would auto-send more widely for having lost it.
 */
function whyHeld(
  { score, confidence, cleared, audit }: Verdict,
  { stop, certificates }: Controls,
): Message | undefined {
  if (stop) return messageOf("route.stopped");
  const { certificate, revocation } = certificates.get(audit.profile) ?? {};
  if (revocation) return messageOf("route.revoked");
  if (!certificate && !audit.needs_certificate) return undefined;
  if (!certificate)
    return cleared.some(({ is_grave }) => is_grave)
      ? messageOf("route.grave_cleared")
      : messageOf("route.certificate_absent");
  const lapse = lapseOf(certificate, audit.pipeline_hash);
  if (lapse) return messageOf(`route.certificate_${lapse}`);
  const { min_score, min_confidence = 0 } = certificate;
  if (score < min_score) return messageOf("route.certificate_score", { least: min_score });
  return confidence < min_confidence ? messageOf("route.certificate_confidence", { least: min_confidence }) : undefined;
}

/** The verdict, with its auto-send taken away if the fleet's controls or an escalation of its ticket do not allow it. */
export const underControls = (verdict: Verdict, controls: Controls, isTicketHeld = false): Verdict =>
  heldFor(isTicketHeld ? messageOf("route.ticket_held") : whyHeld(verdict, controls), verdict);

function currentVerdict(
  verdict: Verdict,
  { review, approved_text, isSuperseded, isWithdrawn, isTicketHeld, controls }: CheckResult,
): Verdict {
  const lapse = isSuperseded ? messageOf("route.superseded") : isWithdrawn ? messageOf("route.withdrawn") : undefined;
  if (!review) return heldFor(lapse, underControls(verdict, controls, isTicketHeld));
  if (approved_text === undefined) return { ...verdict, review };
  return lapse
    ? { ...verdict, review: { ...review, lapsed: true } }
    : { ...verdict, review, safe_to_send: true, approved_text };
}

function currentValidation(result: ValidationResult, { review }: CheckResult): ValidationResult {
  if (review?.outcome !== "approved") return { ...result, review };
  return {
    ...result,
    review,
    safe_to_act: true,
    actions: result.actions.map((action) => ({ ...action, requires_approval: false })),
  };
}

/** A reviewer may have changed the mended text since, and then it is their text that may go out. */
function withCurrentRevision(verdict: Verdict, { mended }: CheckResult): Verdict {
  const { revised } = verdict;
  if (!revised) return verdict;
  const safe_to_send = mended !== undefined && (currentResult(mended) as Verdict).approved_text === revised.text;
  return { ...verdict, revised: { ...revised, safe_to_send } };
}

/** Whether a draft may go out, or an action be taken, is worked out here at every read and delivery. The decision never changes. */
export const currentResult = (finished: CheckResult): Result =>
  isVerdict(finished.result)
    ? withCurrentRevision(currentVerdict(finished.result, finished), finished)
    : currentValidation(finished.result, finished);
