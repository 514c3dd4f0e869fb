import type { ComponentChildren, VNode } from "preact";
import { gradeOf, isIssueCode, mayBeCritical, SEVERITIES } from "../../../shared/domain/issue.ts";
import type { EditableSettings, SettingName } from "../../../shared/domain/policy-edits.ts";
import type { Refusal } from "../../../shared/domain/refusal.ts";
import type { Message } from "../../../shared/messages/catalog.ts";
import { textOf } from "../../../shared/messages/catalog.ts";
import { keepingFieldOf, rulesInForm } from "../pages/policy-form.ts";
import { PREVIEWED } from "../policy-preview.ts";
import { Field, ProfileTabs, Select, TextBox, Tick } from "./fields.tsx";
import { Layout } from "./layout.tsx";
import { Card, legible, PostForm, Refused } from "./parts.tsx";
import { NoteField, Preview, type Proposal } from "./policy-preview.tsx";
import { RuleFields } from "./rule-fields.tsx";
import { linkTo, useVisit } from "./visit.ts";

export interface PolicyProps {
  profile: string;
  profiles: string[];
  /** The version that the form starts from, and its settings. */
  version: number;
  settings: EditableSettings;
  fields: Record<string, string | undefined>;
  codes: string[];
  /** The settings in which the form has taken the file's place. */
  edited: string[];
  isReadOnly: boolean;
  saved?: number;
  refusal?: Refusal;
  remedy?: { code: string; why: Message };
  proposal?: Proposal;
  /** A hash of the settings that the proposal is for. Only those can be saved. */
  previewed?: string;
  wasNotSaved?: boolean;
}

const GRADES = [...SEVERITIES, "off"] as const;

function Severities({ codes, fields }: PolicyProps): VNode {
  const { say, term } = useVisit();
  const grade = (each: string): string => (each === "off" ? say("policy.off") : term(each));
  const optionsFor = (code: string, value = ""): [string, string][] => [
    [
      "",
      isIssueCode(code) ? `${say("policy.usual")}: ${term(gradeOf(code).severity).toLowerCase()}` : say("policy.usual"),
    ],
    ...GRADES.map((each): [string, string] => [each, grade(each)]),
    ...(mayBeCritical(code) || value.includes(".") ? GRADES : [])
      .filter((each) => each !== "critical" || value.endsWith(".critical"))
      .map((each): [string, string] => [
        `below_critical.${each}`,
        say("policy.below_critical", { grade: grade(each) }),
      ]),
  ];
  // A setting may name a code that this profile no longer has, and saving must not drop it unseen.
  const all = [...new Set([...codes, ...Object.keys(fields).flatMap((name) => /(?<=^severity\.).+/.exec(name) ?? [])])];
  const rows = (isSet: boolean): VNode[] =>
    all
      .filter((code) => Boolean(fields[`severity.${code}`]) === isSet)
      .map((code) => (
        <Field key={code} title={term(code)}>
          <Select
            name={`severity.${code}`}
            value={fields[`severity.${code}`]}
            options={optionsFor(code, fields[`severity.${code}`])}
          />
        </Field>
      ));
  return (
    <>
      <p class="quiet">{say("policy.severity_hint")}</p>
      <div class="pair">{rows(true)}</div>
      <details>
        <summary>{say("policy.other_issues")}</summary>
        <div class="pair">{rows(false)}</div>
      </details>
    </>
  );
}

function Settings(props: PolicyProps): VNode {
  const { say } = useVisit();
  const { fields, settings, edited, refusal } = props;
  const part = (name: SettingName, content: ComponentChildren): VNode => (
    <Card title={say(`setting.${name}`)} aside={edited.includes(name) ? say("policy.edited") : undefined}>
      {content}
    </Card>
  );
  const tick = (name: "shadow" | "enabled" | "require_certificate" | "builtin"): VNode => (
    <Tick name={name} checked={Boolean(fields[name])}>
      {say(`policy.${name}`)}
    </Tick>
  );
  const box = (name: "phrases" | "contacts" | "links"): VNode => (
    <Field title={say(`policy.${name}`)} hint={say(`policy.${name}_hint`)}>
      <TextBox name={name} text={fields[name]} />
    </Field>
  );
  const count = rulesInForm(fields);
  const { index: mistaken } = (refusal?.more ?? {}) as { index?: number };
  return (
    <>
      {part(
        "company_rules",
        Array.from({ length: count + 1 }, (_, i) => (
          <RuleFields key={i} index={i} fields={fields} isNew={i === count} isOpen={i === mistaken} />
        )),
      )}
      {part("forbidden_phrases", [
        box("phrases"),
        settings.forbidden_phrases.map(
          (entry, i) =>
            typeof entry !== "string" && (
              <Tick key={i} name={keepingFieldOf(entry)} checked={Boolean(fields[keepingFieldOf(entry)])}>
                {entry.phrase ?? entry.pattern}
              </Tick>
            ),
        ),
      ])}
      {part("allow", <div class="pair">{[box("contacts"), box("links")]}</div>)}
      {part("severities", <Severities {...props} />)}
      {part(
        "thresholds",
        <div class="pair">
          {(["review_below", "edit_below"] as const).map((name) => (
            <Field key={name} title={say(`policy.${name}`)}>
              <input type="number" name={name} value={fields[name]} min={0} max={100} step="any" required />
            </Field>
          ))}
        </div>,
      )}
      {part("auto_send", [tick("shadow"), tick("enabled"), tick("require_certificate"), tick("builtin")])}
    </>
  );
}

function Notices({ saved, refusal, remedy, isReadOnly, profile, wasNotSaved }: PolicyProps): VNode {
  const { say, term, language } = useVisit();
  const { rule } = (refusal?.more ?? {}) as { rule?: string };
  return (
    <>
      {saved !== undefined && (
        <p class="notice clean" role="status">
          {say("policy.saved", { number: saved })}
        </p>
      )}
      {refusal && <Refused refusal={refusal}>{rule && <p>{say("policy.in_rule", { rule })}</p>}</Refused>}
      {wasNotSaved && (
        <p class="notice bad" role="alert">
          {say("policy.not_saved")}
        </p>
      )}
      {remedy && (
        <p class="notice">
          <strong>{term(remedy.code)}.</strong> {legible(textOf(remedy.why, language))}
        </p>
      )}
      {isReadOnly && <p class="notice">{say("policy.read_only")}</p>}
      <p class="quiet">{profile === "default" ? say("policy.default_hint") : say("policy.profile_hint")}</p>
    </>
  );
}

export function PolicyPage(props: PolicyProps): VNode {
  const { say } = useVisit();
  const { profile, profiles, version, isReadOnly, proposal, previewed, fields, refusal } = props;
  const link = linkTo("/policy", { profile });
  return (
    <Layout title={say("policy.title")} current="policy">
      <header class="head">
        <h1>{say("policy.title")}</h1>
        <ProfileTabs path="/policy" profile={profile} profiles={profiles} />
        <a class="steps" href="/review/changes">
          {say("changes.version", { number: version })}
        </a>
      </header>
      <Notices {...props} />
      <PostForm
        action={link}
        class="sheet"
        data-keep={`policy-${profile}-${version}`}
        data-returned={proposal || refusal ? true : undefined}
      >
        <input type="hidden" name="version" value={version} />
        <input type="hidden" name="previewed" value={previewed} />
        {/* Enter in a field presses a form's first button, which must not be the one that saves. */}
        <button type="submit" hidden disabled={isReadOnly} />
        {proposal && (
          <Preview proposal={proposal}>
            <NoteField value={fields.note} />
            <button type="submit" name="step" value="save" class="primary">
              {say("policy.save")}
            </button>
            {proposal.hasModel && proposal.drafts > 0 && !proposal.asksModel && (
              <button type="submit" name="step" value="model">
                {say("preview.ask_the_model", { most: PREVIEWED.with_model })}
              </button>
            )}
          </Preview>
        )}
        <fieldset class="sheet" disabled={isReadOnly}>
          <Settings {...props} />
        </fieldset>
        {!isReadOnly && (
          <p class="actions line">
            <button type="submit" class={proposal ? undefined : "primary"}>
              {say("policy.preview")}
            </button>
            <span class="quiet" hidden={!proposal && !refusal} data-restored>
              {say("policy.unsaved")}{" "}
              <a href={link} data-discard>
                {say("actions.discard")}
              </a>
            </span>
          </p>
        )}
      </PostForm>
    </Layout>
  );
}
