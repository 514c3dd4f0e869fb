import { Readable } from "node:stream";
import type { VNode } from "preact";
import { stringify } from "yaml";
import { hashOf } from "../../../shared/basics/hash.ts";
import type { EditableSettings, Edits, PolicyVersion } from "../../../shared/domain/policy-edits.ts";
import { notFound } from "../../../shared/domain/refusal.ts";
import { isRecordId, isValidationId } from "../../../shared/domain/submission.ts";
import type { Verdict } from "../../../shared/domain/verdict.ts";
import type { Config } from "../../../shared/policy/config.ts";
import { editsAfter, settingsOf, withEdits } from "../../../shared/policy/edits.ts";
import { codesOf } from "../../../shared/policy/profiles.ts";
import type { PastDraft } from "../policy-preview.ts";
import { pastDraftOf, previewOf } from "../policy-preview.ts";
import { remedyFor } from "../remedies.ts";
import type { Services } from "../services.ts";
import { changesBetween } from "../setting-changes.ts";
import { ChangesPage, RestorePage } from "../views/changes.tsx";
import type { PolicyProps } from "../views/policy.tsx";
import { PolicyPage } from "../views/policy.tsx";
import type { Proposal } from "../views/policy-preview.tsx";
import { linkTo } from "../views/visit.ts";
import type { Form } from "./forms.ts";
import { countIn } from "./forms.ts";
import { fieldsOfSettings, settingsInForm } from "./policy-form.ts";
import { type PageAnswer, refusalToShow, type Site } from "./site.ts";

const CHANGES_SHOWN = 500;

export function addPolicyPages(site: Site, services: Services): void {
  const { editing, policies, log, trials, runs, config: file } = services;
  const isReadOnly = file.policy.forms === "read_only";
  const hasModel = file.environment.DRAFTGATE_MODEL !== undefined;

  function formPage(profile: string, { number, edits }: PolicyVersion, more: Partial<PolicyProps> = {}): VNode {
    const config = withEdits(file, edits);
    const settings = settingsOf(config, profile);
    const shown = {
      profile,
      profiles: file.profileNames,
      version: number,
      settings,
      fields: fieldsOfSettings(settings),
      isReadOnly,
    };
    return (
      <PolicyPage
        {...shown}
        codes={codesOf(config.profile(profile))}
        edited={Object.keys(edits.settings[profile] ?? {})}
        {...more}
      />
    );
  }

  /** The source of an issue is a stored check, or a row of a trial. */
  async function draftNamedIn({ check = "", trial, row }: Form): Promise<{ verdict?: Verdict; first: PastDraft[] }> {
    const [found] = trial ? await trials.rows((await runs.get(trial)).id, countIn(row) ?? 0, 1) : [];
    const texts = found?.checked
      ? found.checked
      : isRecordId(check) && !isValidationId(check)
        ? await log.texts(check)
        : undefined;
    const path = trial ? `/try/${trial}?row=${countIn(row) ?? 0}` : `/items/${check}`;
    return { verdict: texts?.verdict, first: texts ? pastDraftOf(path, texts, []) : [] };
  }

  const proposalOf = async (
    now: PolicyVersion,
    wanted: Edits,
    form: Form,
    first: PastDraft[] = [],
  ): Promise<Proposal> => {
    const [configs, asksModel] = [
      [withEdits(file, now.edits), withEdits(file, wanted)] as [Config, Config],
      hasModel && form.step === "model",
    ];
    return {
      ...(await previewOf(configs, { asksModel, first }, services)),
      asksModel,
      hasModel,
      changed: changesBetween(...configs),
    };
  };

  site.for("lead", "GET", "/policy", async ({ form }) => ({
    page: formPage(file.profile(form.profile).name, await editing.version(), { saved: countIn(form.saved) }),
  }));

  site.for("lead", "GET", "/policy/remedy", async ({ form }) => {
    const [{ verdict, first }, now] = await Promise.all([draftNamedIn(form), editing.version()]);
    const issue = verdict?.issues[countIn(form.issue) ?? 0];
    if (!issue) throw notFound();
    const config = withEdits(file, now.edits);
    const { profile, settings, why } = remedyFor(issue, config.profileOrDefault(verdict.audit.profile).name, config);
    const proposal = isReadOnly
      ? undefined
      : await proposalOf(now, editsAfter(file, now.edits, profile, settings).edits, {}, first);
    const remedy = { code: issue.code, why };
    return {
      page: formPage(profile, now, {
        fields: fieldsOfSettings(settings),
        remedy,
        proposal,
        previewed: hashOf(settings),
      }),
    };
  });

  site.for("lead", "POST", "/policy", async ({ form, query, user }): Promise<PageAnswer> => {
    const [profile, now] = [file.profile(query.profile).name, await editing.version()];
    try {
      // The form is read against the version that it showed, so that it carries over nothing but its own changes.
      const opened = await editing.version(countIn(form.version));
      const [before, latest] = [opened, now].map(({ edits }) => settingsOf(withEdits(file, edits), profile)) as [
        EditableSettings,
        EditableSettings,
      ];
      const typed = settingsInForm(form, before);
      const own = editsAfter(file, opened.edits, profile, typed).changed.map((name) => [name, typed[name]]);
      const settings = { ...latest, ...Object.fromEntries(own) };
      const { edits, changed } = editsAfter(file, now.edits, profile, settings);
      const isAsPreviewed = form.previewed === hashOf(settings) && opened.number === now.number;
      if (form.step === "save" && isAsPreviewed && changed.length > 0) {
        await editing.save(now.number, edits, {
          by: user.name,
          kind: "settings",
          profile,
          subjects: changed,
          note: form.note,
        });
        return {
          redirect: linkTo("/policy", { profile }, { saved: now.number + 1, sent: `policy-${profile}-${now.number}` }),
        };
      }
      const fields = { ...fieldsOfSettings(settings), note: form.note };
      const more = {
        fields,
        proposal: await proposalOf(now, edits, form),
        previewed: hashOf(settings),
        wasNotSaved: form.step === "save",
      };
      return { page: formPage(profile, now, more) };
    } catch (error) {
      const refusal = refusalToShow(error);
      return {
        status: refusal.status,
        page: formPage(profile, now, { fields: form, version: countIn(form.version) ?? now.number, refusal }),
      };
    }
  });

  site.for("lead", "GET", "/changes", async () => ({
    page: (
      <ChangesPage
        changes={await policies.changes(CHANGES_SHOWN)}
        latest={(await editing.version()).number}
        isReadOnly={isReadOnly}
      />
    ),
  }));

  site.for("lead", "GET", "/changes/:id", async ({ id }) => {
    const [now, earlier] = await Promise.all([editing.version(), editing.version(countIn(id) ?? -1)]);
    return {
      page: (
        <RestorePage number={earlier.number} after={now.number} proposal={await proposalOf(now, earlier.edits, {})} />
      ),
    };
  });

  site.for("lead", "POST", "/changes/:id", async ({ id, form, user }) => {
    const { number, edits } = await editing.version(countIn(id) ?? -1);
    await editing.save(countIn(form.version) ?? -1, edits, {
      by: user.name,
      kind: "restored",
      subjects: [String(number)],
      note: form.note,
    });
    return { redirect: "/review/changes" };
  });

  site.for("lead", "GET", "/policy.yaml", async () => {
    const { default: top, ...profiles } = (await editing.version()).edits.settings;
    const settings = { ...top, ...(Object.keys(profiles).length > 0 && { profiles }) };
    const text = `# What the forms have changed. Each setting takes the place of the same one in policy.yaml.\n${stringify(settings)}`;
    return { download: Readable.from([text]), name: "policy-changes.yaml", type: "application/yaml; charset=utf-8" };
  });
}
