import type { VNode } from "preact";
import type { Result } from "../../../shared/domain/check-record.ts";
import { isVerdict } from "../../../shared/domain/check-record.ts";
import type { Refusal } from "../../../shared/domain/refusal.ts";
import { type Candidate, faultsOf, objectionsTo } from "../approval.ts";
import { NoteInput } from "./fields.tsx";
import { Badge, legible, Refused } from "./parts.tsx";
import { useVisit } from "./visit.ts";

/** A reviewer's last try, which was refused. */
export interface Attempt {
  refusal: Refusal;
  typed: Record<string, string | undefined>;
  /** The name of the field whose panel the refusal is about. */
  panel: string | undefined;
  /** The value of the button that goes ahead all the same, where one may. */
  confirmation: string | undefined;
}

function Objections({ result, refusal }: { result: Result; refusal: Refusal }): VNode | null {
  const { say, term, reword } = useVisit();
  if (!isVerdict(result))
    return refusal.code === "unseen_faults" ? (
      <>
        <p>
          {faultsOf(result).map(({ code, path }) => (
            <>
              <Badge kind="high">{term(code)}</Badge> <small>{legible(path)}</small>{" "}
            </>
          ))}
        </p>
        <p>
          <strong>{say("validation.what_would_be")}:</strong>{" "}
          {legible(result.actions.map(({ action_preview }) => action_preview).join("; ")) ||
            say("validation.only_the_value")}
        </p>
      </>
    ) : null;
  const { text = "", issues = [] } = refusal.more as Partial<Candidate>;
  return (
    <>
      {objectionsTo({ text, issues }, result).map(({ code, severity, evidence, message, fix, wording }) => (
        <p key={code}>
          <Badge kind={severity}>{term(code)}</Badge> {evidence && <q>{legible(evidence.slice(0, 300))}</q>}{" "}
          {legible(reword(wording?.message, message))} {reword(wording?.fix, fix)}
        </p>
      ))}
    </>
  );
}

/** Why the try was refused, and the deliberate step that overcomes that. No key presses its button. */
export function RefusedAttempt({ attempt, result }: { attempt: Attempt; result: Result }): VNode {
  const { say } = useVisit();
  const { refusal, typed, confirmation } = attempt;
  const isOverride = refusal.code === "needs_reason";
  return (
    <Refused refusal={refusal}>
      <Objections result={result} refusal={refusal} />
      {confirmation && (
        <p class="line">
          {isOverride && (
            <>
              <input type="hidden" name="overrides" value="yes" />
              <NoteInput
                name="override_reason"
                value={typed.override_reason}
                maxlength={1000}
                label={say("actions.reason_to_override")}
                data-focus={!attempt.panel || undefined}
              />
            </>
          )}
          <button type="submit" name="confirm" value={confirmation} class="danger">
            {isOverride ? say("actions.override_and_approve") : say("actions.approve_anyway")}
          </button>
        </p>
      )}
    </Refused>
  );
}
