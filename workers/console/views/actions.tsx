import type { VNode } from "preact";
import { isVerdict } from "../../../shared/domain/check-record.ts";
import type { Refusal } from "../../../shared/domain/refusal.ts";
import type { ReviewItem } from "../../../shared/domain/review.ts";
import { Team } from "../../../shared/domain/verdict.ts";
import { messageOf, textOf } from "../../../shared/messages/catalog.ts";
import { type Candidate, isApprovable, whoMayApprove } from "../approval.ts";
import type { ItemDetails } from "../item-actions.ts";
import { Badge, legible, type Parent, PostForm, Refused } from "./parts.tsx";
import { uncured } from "./revision.ts";
import { useVisit } from "./visit.ts";

export interface Attempted {
  /** The refusal of the reviewer's last try, and what they had typed. */
  refusal?: Refusal;
  typed?: Record<string, string | undefined>;
}

/** Its key only moves the focus to it, so that no single stray key decides an item. */
const Choice = ({
  action,
  letter,
  tone,
  children,
}: Parent & { action: string; letter: string; tone?: string }): VNode => (
  <button type="submit" name="action" value={action} class={tone} data-key={`Key${letter}`} data-arms>
    {children} <kbd>{letter}</kbd>
  </button>
);

const Panel = ({
  title,
  letter,
  isOpen,
  children,
}: Parent & { title: string; letter: string; isOpen: boolean }): VNode => (
  <details name="panel" open={isOpen}>
    <summary data-key={`Key${letter}`}>
      {title} <kbd>{letter}</kbd>
    </summary>
    <div class="panel">{children}</div>
  </details>
);

const Confirm = ({ action, children }: Parent & { action: string }): VNode => (
  <button type="submit" name="action" value={action} class="primary">
    {children} <kbd>Ctrl ↵</kbd>
  </button>
);

/** A textarea drops one line break at its start, so it is given one to drop. */
const Editor = ({ name, label, text }: { name: string; label: string; text: string }): VNode => (
  <textarea name={name} aria-label={label} rows={8}>{`\n${text}`}</textarea>
);

function Refusals({ refusal }: { refusal: Refusal }): VNode {
  const { term, reword } = useVisit();
  const { issues = [] } = refusal.more as Partial<Candidate>;
  return (
    <Refused refusal={refusal}>
      {issues
        .filter(({ severity }) => severity === "critical")
        .map(({ code, severity, evidence, fix, wording }) => (
          <p key={code}>
            <Badge kind={severity}>{term(code)}</Badge> {evidence && <q>{legible(evidence.slice(0, 300))}</q>}{" "}
            {reword(wording?.fix, fix)}
          </p>
        ))}
    </Refused>
  );
}

export function Actions({
  details,
  item,
  link,
  refusal,
  typed = {},
}: Attempted & { details: ItemDetails; item: ReviewItem; link: string }): VNode {
  const { say, term, signedIn } = useVisit();
  const { result, request } = details;
  const verdict = isVerdict(result) ? result : undefined;
  const draft = request?.draft_reply;
  const who = isVerdict(result)
    ? draft
      ? whoMayApprove({ text: draft, issues: result.issues })
      : "nobody"
    : isApprovable(result)
      ? "reviewer"
      : "nobody";
  const mayOverride = who === "lead" && signedIn?.user.role === "lead";
  // The button that stands out never sends a known fault.
  const isClean = !verdict?.issues.some(({ severity }) => severity !== "low");
  const refusedText = (refusal?.more as Partial<Candidate> | undefined)?.text;
  const isEditing =
    typed.action === "edit" ||
    refusal?.code === "unsaved_edit" ||
    (typed.action === "use_revision" && refusedText !== undefined);
  const wanted = verdict?.missing_information.map((line) => `- ${line}`).join("\n");
  const asking = textOf(messageOf("actions.question_opening"), verdict?.audit.language);
  const notice = refusal && <Refusals refusal={refusal} />;
  const isAsking = typed.action === "ask_customer";
  return (
    <PostForm action={link} class="actions">
      <input type="hidden" name="turn" value={item.turn} />
      {/* Enter in a field presses a form's first button. */}
      <button type="submit" disabled hidden />
      {!isEditing && !isAsking && notice}
      <div class="bar">
        {who === "reviewer" && (
          <Choice action="approve" letter="A" tone={isClean && !verdict?.suggested_revision ? "primary" : undefined}>
            {say("actions.approve")}
          </Choice>
        )}
        {mayOverride && (
          <Choice action="approve" letter="A" tone="danger">
            {say("actions.override_the_block")}
          </Choice>
        )}
        {verdict?.suggested_revision && (
          <Choice action="use_revision" letter="R" tone={uncured(verdict).length === 0 ? "primary" : undefined}>
            {say("actions.use_the_revision")}
          </Choice>
        )}
        {verdict && (
          <>
            <Panel title={say("actions.edit")} letter="E" isOpen={isEditing}>
              {isEditing && notice}
              <Editor
                name="text"
                label={say("actions.the_reply")}
                text={(isEditing ? refusedText : undefined) ?? typed.text ?? draft ?? ""}
              />
              <Confirm action="edit">{say("actions.check_and_approve")}</Confirm>
            </Panel>
            <Panel title={say("actions.ask_the_customer")} letter="Q" isOpen={isAsking}>
              {isAsking && notice}
              <p class="quiet">{say("actions.question_hint")}</p>
              <Editor
                name="question"
                label={say("actions.the_question")}
                text={(isAsking ? refusedText : undefined) ?? typed.question ?? (wanted ? `${asking}\n${wanted}` : "")}
              />
              <Confirm action="ask_customer">{say("actions.check_and_ask")}</Confirm>
            </Panel>
          </>
        )}
        <Panel title={say("actions.escalate")} letter="S" isOpen={typed.action === "escalate"}>
          <select name="team" aria-label={say("actions.team")}>
            {Team.options.map((team) => (
              <option key={team} value={team} selected={team === (typed.team ?? item.topic)}>
                {term(team)}
              </option>
            ))}
          </select>
          <Confirm action="escalate">{say("actions.escalate")}</Confirm>
        </Panel>
        <Choice action="reject" letter="X">
          {say("actions.reject")}
        </Choice>
        <span class="extras">
          <input
            name="reason"
            value={typed.reason}
            maxlength={2000}
            aria-label={say("actions.reason")}
            placeholder={mayOverride ? say("actions.reason_to_override") : say("actions.note")}
            data-focus={refusal?.code === "needs_reason" || undefined}
          />
          {verdict && (
            <input
              name="qa_score"
              type="number"
              min={0}
              max={100}
              value={typed.qa_score}
              aria-label={say("actions.your_score")}
              placeholder={say("actions.score")}
            />
          )}
        </span>
      </div>
      {who !== "reviewer" && !mayOverride && verdict && (
        <p class="quiet">{who === "lead" ? say("actions.only_lead_may_approve") : say("actions.nobody_may_approve")}</p>
      )}
    </PostForm>
  );
}
