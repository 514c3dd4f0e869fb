import type { VNode } from "preact";
import type { Source } from "../../../shared/domain/check-request.ts";
import type { Upload } from "../../../shared/domain/policy-edits.ts";
import { UPLOAD_LIMITS } from "../../../shared/domain/ports/uploads.ts";
import type { KnowledgeReport } from "../../../shared/runtime/pipeline.ts";
import type { FileOutcome } from "../policy-editing.ts";
import { ProfileTabs } from "./fields.tsx";
import { Layout } from "./layout.tsx";
import { Card, legible, PostForm, When } from "./parts.tsx";
import { noteIn } from "./reasons.ts";
import { linkTo, useVisit } from "./visit.ts";

interface KnowledgeProps {
  profile: string;
  profiles: string[];
  isReadOnly: boolean;
  files: Upload[];
  /** The files are the default profile's. */
  isInherited: boolean;
  /** What the folder that policy.yaml names gave. */
  folder: KnowledgeReport | undefined;
  /** Of the upload that has just been made. */
  outcomes: FileOutcome[];
}

function Outcomes({ outcomes }: KnowledgeProps): VNode {
  const { say, language } = useVisit();
  const count = outcomes.filter(({ fault }) => !fault).length;
  return (
    <>
      {count > 0 && (
        <p class="notice clean" role="status">
          {say("knowledge.added", { count })}
        </p>
      )}
      {outcomes.map(
        ({ name, fault }) =>
          fault && (
            <p key={name} class="notice bad" role="alert">
              <strong>{legible(name)}</strong> {say("knowledge.gave_no_text")} {legible(noteIn(language, fault))}
            </p>
          ),
      )}
    </>
  );
}

function Files({ profile, files, isInherited, isReadOnly }: KnowledgeProps): VNode {
  const { say } = useVisit();
  return (
    <Card title={say("knowledge.uploaded")} aside={files.length || undefined}>
      {files.length === 0 ? (
        <p class="quiet">{say("knowledge.none")}</p>
      ) : (
        isInherited && <p class="notice">{say("knowledge.inherited")}</p>
      )}
      <PostForm action={linkTo("/knowledge/remove", { profile })}>
        {files.map(({ name, articles, characters, by, at }) => (
          <p key={name} class="line">
            <a href={linkTo("/knowledge/file", { profile }, { name })}>{legible(name)}</a>
            <small>
              {say("knowledge.size", { articles, characters })}. {by}, <When time={at} />
            </small>
            {!isInherited && !isReadOnly && (
              <button
                type="submit"
                class="link steps"
                name="name"
                value={name}
                aria-label={`${say("knowledge.remove")} ${name}`}
              >
                {say("knowledge.remove")}
              </button>
            )}
          </p>
        ))}
      </PostForm>
    </Card>
  );
}

export function KnowledgePage(props: KnowledgeProps): VNode {
  const { say } = useVisit();
  const { profile, profiles, isReadOnly, folder } = props;
  return (
    <Layout title={say("knowledge.title")} current="knowledge">
      <header class="head">
        <h1>{say("knowledge.title")}</h1>
        <ProfileTabs path="/knowledge" profile={profile} profiles={profiles} />
      </header>
      <Outcomes {...props} />
      {isReadOnly ? (
        <p class="notice">{say("policy.read_only")}</p>
      ) : (
        <Card title={say("knowledge.add")}>
          <PostForm action={linkTo("/knowledge", { profile })} enctype="multipart/form-data" class="line">
            <input type="file" name="files" multiple required aria-label={say("knowledge.add")} />
            <button type="submit" class="primary">
              {say("try.upload")}
            </button>
          </PostForm>
          <p class="quiet">
            {say("knowledge.hint", {
              megabytes: UPLOAD_LIMITS.file_bytes / 1e6,
              together: UPLOAD_LIMITS.request_bytes / 1e6,
            })}
          </p>
        </Card>
      )}
      <Files {...props} />
      {folder && (
        <Card title={say("knowledge.folder")} aside={folder.files.length}>
          {folder.skipped.map((sentence) => (
            <p key={sentence} class="notice warn" lang="en">
              {legible(sentence.replace(folder.root, "").slice(1))}
            </p>
          ))}
          <p class="quiet">{legible(folder.files.join(", "))}</p>
        </Card>
      )}
    </Layout>
  );
}

/** An uploaded file as the gate reads it. */
export function UploadPage({ name, articles }: { name: string; articles: Omit<Source, "source_id">[] }): VNode {
  const { say } = useVisit();
  return (
    <Layout title={name} current="knowledge">
      <header class="head">
        <h1>{legible(name)}</h1>
        <p class="facts">{say("knowledge.as_read")}</p>
      </header>
      {articles.map(({ title = name, text, internal }, i) => (
        <Card key={i} title={legible(title)} aside={internal ? say("ticket.internal") : undefined}>
          <p class="text">{legible(text)}</p>
        </Card>
      ))}
    </Layout>
  );
}
