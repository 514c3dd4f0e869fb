import type { VNode } from "preact";
import { isVerdict } from "../../../shared/domain/check-record.ts";
import type { ReviewItem } from "../../../shared/domain/review.ts";
import { Team, type Verdict } from "../../../shared/domain/verdict.ts";
import { hasHole } from "../../../shared/reading/text/holes.ts";
import { faultsOf, isApprovable, needsLead, whoMayApprove } from "../approval.ts";
import type { ItemDetails } from "../item-actions.ts";
import type { Attempt } from "./attempt.tsx";
import { RefusedAttempt } from "./attempt.tsx";
import { NoteInput, Select, TextBox } from "./fields.tsx";
import { type Parent, PostForm } from "./parts.tsx";
import { uncured } from "./revision.ts";
import { startingTexts } from "./starting-texts.ts";
import { useVisit } from "./visit.ts";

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

/** The buttons that approve with no editing. The one that stands out never sends a known fault. */
function Approvals({ details: { result, request } }: { details: ItemDetails }): VNode | null {
  const { say, signedIn } = useVisit();
  if (!isVerdict(result)) {
    const isSound = faultsOf(result).length === 0;
    return isApprovable(result) ? (
      <Choice action="approve" letter="A" tone={isSound ? "primary" : undefined}>
        {isSound ? say("actions.approve") : say("actions.approve_with_faults")}
      </Choice>
    ) : null;
  }
  const { issues, suggested_revision: revision } = result;
  const who = whoMayApproveDraft(result, request?.draft_reply);
  const needsFilling = revision !== null && hasHole(revision, request?.draft_reply);
  const isClean = issues.every(({ severity }) => severity === "low");
  return (
    <>
      {who === "reviewer" && (!needsLead(result) || signedIn?.user.role === "lead") && (
        <Choice action="approve" letter="A" tone={isClean && !revision ? "primary" : undefined}>
          {say("actions.approve")}
        </Choice>
      )}
      {who === "lead" && signedIn?.user.role === "lead" && (
        <Choice action="approve" letter="A" tone="danger">
          {say("actions.override_the_block")}
        </Choice>
      )}
      {revision && (
        <Choice
          action="use_revision"
          letter="R"
          tone={needsFilling || uncured(result).length === 0 ? "primary" : undefined}
        >
          {needsFilling ? say("actions.finish_the_revision") : say("actions.use_the_revision")}
        </Choice>
      )}
    </>
  );
}

const whoMayApproveDraft = ({ issues }: Verdict, text: string | undefined): ReturnType<typeof whoMayApprove> =>
  text ? whoMayApprove({ text, issues }) : "nobody";

interface ActionsProps {
  details: ItemDetails;
  item: ReviewItem;
  link: string;
  attempt?: Attempt;
}

export function Actions({ details, item, link, attempt }: ActionsProps): VNode {
  const { say, term, signedIn } = useVisit();
  const { result, request } = details;
  const { typed = {}, panel } = attempt ?? {};
  const starting = startingTexts(details);
  const who = isVerdict(result) ? whoMayApproveDraft(result, request?.draft_reply) : undefined;
  const noticeIn = (place: string | undefined): VNode | undefined =>
    attempt && panel === place ? <RefusedAttempt attempt={attempt} result={result} /> : undefined;
  const editor = (name: "text" | "question", label: string): VNode => (
    <TextBox
      name={name}
      aria-label={label}
      rows={8}
      text={typed[name] ?? starting[name]}
      data-returned={panel === name || undefined}
    />
  );
  return (
    <PostForm action={link} class="actions" data-keep={item.id}>
      <input type="hidden" name="turn" value={item.turn} />
      {/* Enter in a field presses a form's first button. */}
      <button type="submit" disabled hidden />
      {noticeIn(undefined)}
      <p
        class="quiet"
        hidden={!["unsaved_edit", "unsent_question"].includes(attempt?.refusal.code ?? "")}
        data-restored
      >
        {say("actions.typed_is_kept")}{" "}
        <a href={link} data-discard>
          {say("actions.discard")}
        </a>
      </p>
      <div class="bar">
        <Approvals details={details} />
        {isVerdict(result) && (
          <>
            <Panel title={say("actions.edit")} letter="E" isOpen={panel === "text"}>
              {noticeIn("text")}
              {editor("text", say("actions.the_reply"))}
              <Confirm action="edit">{say("actions.check_and_approve")}</Confirm>
            </Panel>
            <Panel title={say("actions.ask_the_customer")} letter="Q" isOpen={panel === "question"}>
              {noticeIn("question")}
              <p class="quiet">{say("actions.question_hint")}</p>
              {editor("question", say("actions.the_question"))}
              <Confirm action="ask_customer">{say("actions.check_and_ask")}</Confirm>
            </Panel>
          </>
        )}
        <Panel title={say("actions.escalate")} letter="S" isOpen={panel === "team"}>
          {noticeIn("team")}
          <Select
            name="team"
            label={say("actions.team")}
            value={typed.team ?? item.topic ?? undefined}
            options={Team.options.map((team) => [team, term(team)])}
          />
          <Confirm action="escalate">{say("actions.escalate")}</Confirm>
        </Panel>
        <Choice action="reject" letter="X">
          {say("actions.reject")}
        </Choice>
        <span class="extras">
          <NoteInput name="reason" value={typed.reason} maxlength={2000} label={say("actions.note")} />
          {isVerdict(result) && (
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
      {who === "nobody" && <p class="quiet">{say("actions.nobody_may_approve")}</p>}
      {(who === "lead" || (who === "reviewer" && needsLead(result as Verdict))) && signedIn?.user.role !== "lead" && (
        <p class="quiet">{say("actions.only_lead_may_approve")}</p>
      )}
    </PostForm>
  );
}
