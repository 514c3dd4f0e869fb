import type { VNode } from "preact";
import type { ChangeNote } from "../../../shared/domain/policy-edits.ts";
import { VERSIONS_KEPT } from "../../../shared/domain/ports/policies.ts";
import { isMessageKey, textOf } from "../../../shared/messages/catalog.ts";
import { Layout } from "./layout.tsx";
import { legible, PostForm, When } from "./parts.tsx";
import { NoteField, Preview, type Proposal } from "./policy-preview.tsx";
import { useVisit } from "./visit.ts";

const SUBJECTS_SHOWN = 10;

export function ChangesPage({
  changes,
  latest,
  isReadOnly,
}: {
  changes: ChangeNote[];
  latest: number;
  isReadOnly: boolean;
}): VNode {
  const { say, language } = useVisit();
  const restoring = (number: number | undefined): VNode | false =>
    !isReadOnly &&
    number !== undefined &&
    number < latest &&
    (number === 0 || number > latest - VERSIONS_KEPT) && (
      <a href={`/review/changes/${number}`}>{say("changes.restore", { number })}</a>
    );
  const subjectsOf = ({ kind, subjects = [] }: ChangeNote): string => {
    const names = subjects.map((name) =>
      kind === "settings" && isMessageKey(`setting.${name}`) ? textOf({ key: `setting.${name}` }, language) : name,
    );
    return (
      names.slice(0, SUBJECTS_SHOWN).join(", ") +
      (names.length > SUBJECTS_SHOWN ? ` +${names.length - SUBJECTS_SHOWN}` : "")
    );
  };
  return (
    <Layout title={say("changes.title")} current="changes">
      <header class="head">
        <h1>{say("changes.title")}</h1>
        {latest > 0 && (
          <a class="steps" href="/review/policy.yaml">
            {say("changes.save_yaml")}
          </a>
        )}
      </header>
      <div class="card">
        <table>
          <tbody>
            {changes.map((change) => (
              <tr key={change.at + change.kind}>
                <td>
                  <When time={change.at} />
                </td>
                <td>{change.by}</td>
                <td>
                  {legible(say(`changes.${change.kind}`, { subjects: subjectsOf(change) }))}{" "}
                  <small>{change.profile}</small>
                  {change.note && <p class="quiet">{legible(change.note)}</p>}
                </td>
                <td>
                  {change.version === latest ? say("changes.in_force", { number: latest }) : restoring(change.version)}
                </td>
              </tr>
            ))}
            <tr>
              <td colspan={3}>{say("changes.the_file")}</td>
              <td>{latest === 0 ? say("changes.in_force", { number: 0 }) : restoring(0)}</td>
            </tr>
          </tbody>
        </table>
      </div>
    </Layout>
  );
}

export function RestorePage({ number, after, proposal }: { number: number; after: number; proposal: Proposal }): VNode {
  const { say } = useVisit();
  const title = say("changes.restore", { number });
  return (
    <Layout title={title} current="changes">
      <h1>{title}</h1>
      <PostForm action={`/review/changes/${number}`}>
        <input type="hidden" name="version" value={after} />
        <Preview proposal={proposal}>
          <NoteField />
          <button type="submit" class="primary">
            {title}
          </button>
        </Preview>
      </PostForm>
    </Layout>
  );
}
