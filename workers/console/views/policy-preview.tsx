import type { VNode } from "preact";
import { toPlain } from "../../../shared/reading/text/plain.ts";
import type { Difference, PolicyPreview } from "../policy-preview.ts";
import type { SettingChange } from "../setting-changes.ts";
import { NoteInput } from "./fields.tsx";
import type { Parent } from "./parts.tsx";
import { Badge, Chips, legible } from "./parts.tsx";
import { useVisit } from "./visit.ts";

export interface Proposal extends PolicyPreview {
  changed: SettingChange[];
  asksModel: boolean;
  hasModel: boolean;
}

const SHOWN = 50;

function DifferenceRow({ draft: { path, verdict, request, accepts }, from, to, added, removed }: Difference): VNode {
  const { say, term } = useVisit();
  const isJudged = accepts.length > 0 && accepts.includes(from) !== accepts.includes(to);
  return (
    <li>
      <a class="row" href={`/review${path}`} target="_blank" rel="noopener">
        <span class="what">
          <span class="ticket">{legible(verdict.ticket_id ?? "")}</span>
          <span class="excerpt">{legible(toPlain(String(request.draft_reply).slice(0, 1000)).text)}</span>
        </span>
        <Chips names={[...added.map((code) => `+ ${term(code)}`), ...removed.map((code) => `− ${term(code)}`)]} />
        <span class="move">
          <Badge kind={from} />{" "}
          {from !== to && (
            <>
              → <Badge kind={to} />
            </>
          )}
        </span>
        <span class="due">{isJudged && say(accepts.includes(to) ? "preview.agrees" : "preview.disagrees")}</span>
      </a>
    </li>
  );
}

/** What a change would do. Its children are the buttons that go on from here. */
export function Preview({ proposal, children }: Parent & { proposal: Proposal }): VNode {
  const { say } = useVisit();
  const { changed, drafts, differences, voided, asksModel, hasModel } = proposal;
  if (changed.length === 0)
    return (
      <p class="notice" role="status">
        {say("preview.no_change")}
      </p>
    );
  const moved = differences.filter(({ from, to }) => from !== to);
  const count = (side: "from" | "to"): number => moved.filter((each) => each[side] === "send").length;
  return (
    <section class="card preview" aria-label={say("preview.title")}>
      <h2>{say("preview.title")}</h2>
      {changed.map(({ profile, setting, removed, added }) => (
        <p key={profile + setting} class="text">
          <strong>{say(`setting.${setting}`)}</strong> <small>{profile}</small>
          {removed.map((line) => (
            <del key={line}>{`\n− ${legible(line)}`}</del>
          ))}
          {added.map((line) => (
            <ins key={line}>{`\n+ ${legible(line)}`}</ins>
          ))}
        </p>
      ))}
      <p role="status">
        {drafts === 0
          ? say("preview.no_traffic")
          : say("preview.summary", { drafts, moved: moved.length, sent: count("to"), held: count("from") })}{" "}
        {hasModel && drafts > 0 && say(asksModel ? "preview.with_model" : "preview.without_model")}
      </p>
      {voided.certificates.map((profile) => (
        <p key={profile} class="notice bad">
          {say("preview.voids_certificate", { profile })}
        </p>
      ))}
      {voided.samples.map((profile) => (
        <p key={profile} class="notice warn">
          {say("preview.voids_sample", { profile })}
        </p>
      ))}
      {voided.certificates.length === 0 && <p class="quiet">{say("preview.voids_none")}</p>}
      <p class="line">{children}</p>
      {differences.length > 0 && (
        <ol class="rows">
          {differences.slice(0, SHOWN).map((each) => (
            <DifferenceRow key={each.draft.path} {...each} />
          ))}
        </ol>
      )}
    </section>
  );
}

export const NoteField = ({ value }: { value?: string }): VNode => {
  const { say } = useVisit();
  return <NoteInput name="note" value={value} maxlength={500} label={say("policy.note")} />;
};
