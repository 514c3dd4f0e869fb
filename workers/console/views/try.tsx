import type { VNode } from "preact";
import type { Trial } from "../../../shared/domain/ports/trials.ts";
import { UPLOAD_LIMITS } from "../../../shared/domain/ports/uploads.ts";
import { Refusal } from "../../../shared/domain/refusal.ts";
import type { RouterOutput } from "../../../shared/domain/stage-outputs.ts";
import { CheckView } from "./check.tsx";
import { Field, Select, TextBox } from "./fields.tsx";
import { Layout } from "./layout.tsx";
import { Badge, Card, legible, PostForm, Refused, When } from "./parts.tsx";
import { noteIn } from "./reasons.ts";
import { useVisit } from "./visit.ts";

export const ENCODINGS = ["utf-8", "windows-1251", "windows-1252", "utf-16le"];

export type Typed = Record<string, string | undefined>;

export interface TryProps {
  profiles: string[];
  trials: Trial[];
  typed?: Typed;
  tried?: RouterOutput | Refusal;
  /** A file that could not be read. */
  failed?: { name: string; refusal: Refusal };
}

/** A fault of a file goes on from its name. */
export function FileFault({ name, refusal }: { name: string; refusal: Refusal }): VNode {
  const { language } = useVisit();
  return refusal.code === "invalid_file" ? (
    <p class="notice bad" role="alert">
      <strong>{legible(name)}</strong> {legible(noteIn(language, refusal.message))}
    </p>
  ) : (
    <Refused refusal={refusal} />
  );
}

export function ProfileField({ profiles, value }: { profiles: string[]; value: string | undefined }): VNode {
  return (
    <Field title={useVisit().say("controls.profile")}>
      <Select name="profile" value={value} options={profiles.map((name) => [name, name])} />
    </Field>
  );
}

function Sheet({ trials, failed }: TryProps): VNode {
  const { say } = useVisit();
  const { file_bytes, replies } = UPLOAD_LIMITS;
  return (
    <Card title={say("try.sheet")}>
      {failed && <FileFault {...failed} />}
      <PostForm action="/review/try" enctype="multipart/form-data" class="line fields-line">
        <Field title={say("try.file")}>
          <input type="file" name="file" required accept=".csv,.tsv,.xlsx,.json,.jsonl,.ndjson,.txt" />
        </Field>
        <Field title={say("try.encoding")}>
          <Select name="encoding" options={ENCODINGS.map((name) => [name, name.toUpperCase()])} />
        </Field>
        <button type="submit" class="primary">
          {say("try.upload")}
        </button>
      </PostForm>
      <p class="quiet">{say("try.sheet_hint", { megabytes: file_bytes / 1e6, replies })}</p>
      <ul class="plain">
        {trials.map(({ id, name, by, at }) => (
          <li key={id}>
            <a href={`/review/try/${id}`}>{legible(name)}</a>{" "}
            <small>
              {by}, <When time={at} />
            </small>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function OneDraft({ profiles, typed = {} }: TryProps): VNode {
  const { say } = useVisit();
  return (
    <Card title={say("try.one_draft")}>
      <PostForm action="/review/try/draft#verdict" data-keep="try">
        <div class="pair">
          <Field title={say("column.customer_message")}>
            <TextBox name="customer_message" text={typed.customer_message} />
          </Field>
          <Field title={say("check.draft")}>
            <TextBox name="draft_reply" text={typed.draft_reply} required />
          </Field>
          <Field title={say("try.facts")} hint={say("try.facts_hint")}>
            <TextBox name="facts" text={typed.facts} rows={2} />
          </Field>
          <Field title={say("try.source")} hint={say("try.source_hint")}>
            <TextBox name="source" text={typed.source} rows={2} />
          </Field>
        </div>
        <p class="line fields-line">
          <ProfileField profiles={profiles} value={typed.profile} />
          <button type="submit" class="primary">
            {say("try.check")}
          </button>
        </p>
      </PostForm>
    </Card>
  );
}

export function TryPage(props: TryProps): VNode {
  const { say } = useVisit();
  const { tried } = props;
  return (
    <Layout title={say("try.title")} current="try">
      <header class="head">
        <h1>{say("try.title")}</h1>
        <p class="facts">{say("try.hint")}</p>
      </header>
      <Sheet {...props} />
      <OneDraft {...props} />
      {tried instanceof Refusal && <Refused refusal={tried} />}
      {tried && "verdict" in tried && (
        <>
          <h2 id="verdict">
            {say("try.verdict")} <Badge kind={tried.verdict.decision} />
          </h2>
          <CheckView verdict={tried.verdict} details={{ ...tried.stored, false_alarms: [] }} />
        </>
      )}
    </Layout>
  );
}
