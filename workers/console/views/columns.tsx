import type { VNode } from "preact";
import type { Trial } from "../../../shared/domain/ports/trials.ts";
import type { SheetNames } from "../../../shared/domain/ports/uploads.ts";
import type { Refusal } from "../../../shared/domain/refusal.ts";
import { COLUMN_FIELDS, type SheetColumn } from "../trial-sheet.ts";
import { Field, Select } from "./fields.tsx";
import { Layout } from "./layout.tsx";
import { Card, legible, PostForm } from "./parts.tsx";
import { FileFault, ProfileField, type Typed } from "./try.tsx";
import { useVisit } from "./visit.ts";

interface ColumnsProps {
  trial: Trial;
  profiles: string[];
  columns: SheetColumn[];
  sheets?: SheetNames;
  typed: Typed;
  refusal?: Refusal;
}

/** Asks the lead to confirm what each column of an uploaded sheet holds. */
export function ColumnsPage({ trial, profiles, columns, sheets, typed, refusal }: ColumnsProps): VNode {
  const { say } = useVisit();
  const choices = COLUMN_FIELDS.map((field): [string, string] => [field, say(`column.${field}`)]);
  const optionsFor = (field: string): [string, string][] => [
    ["", say("column.none")],
    ...choices,
    ...(field && !choices.some(([each]) => each === field) ? [[field, field] as [string, string]] : []),
  ];
  return (
    <Layout title={trial.name} current="try">
      <h1>{legible(trial.name)}</h1>
      {refusal && <FileFault name={trial.name} refusal={refusal} />}
      {sheets && sheets.others.length > 0 && (
        <p class="notice warn">
          {say("try.other_sheets", { name: legible(sheets.read), others: legible(sheets.others.join(", ")) })}
        </p>
      )}
      <Card title={say("try.columns")}>
        <PostForm action={`/review/try/${trial.id}`} data-keep={`columns-${trial.id}`}>
          <p>{columns.length > 0 ? say("try.columns_hint") : say("try.is_zendesk")}</p>
          {columns.map(({ title, example, field }, i) => (
            <div key={title} class="column">
              <strong>{legible(title)}</strong>
              <Select name={`column_${i}`} value={field} options={optionsFor(field)} label={title} />
              <span class="excerpt">{legible(example)}</span>
            </div>
          ))}
          {columns.length > 0 && <p class="quiet">{say("try.role_hint")}</p>}
          <p class="line fields-line">
            <Field title={say("try.dates")}>
              <Select
                name="dates"
                value={typed.dates}
                options={(["", "dmy", "mdy"] as const).map((order) => [order, say(`try.dates.${order || "unknown"}`)])}
              />
            </Field>
            <ProfileField profiles={profiles} value={typed.profile} />
            <button type="submit" class="primary">
              {say("try.start")}
            </button>
          </p>
        </PostForm>
      </Card>
    </Layout>
  );
}
