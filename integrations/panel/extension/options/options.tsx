import { type JSX, render } from "preact";
import { useState } from "preact/hooks";
import { WHEN_UNREACHABLE } from "../../core/helpdesk.ts";
import { languageOf } from "../../view/language.ts";
import { loadSettings, type Part, type Settings, Site } from "../settings.ts";
import { checked, download, Mistake, pick, readFile, save, tryKey } from "./actions.ts";
import { sayIn } from "./say.ts";
import { Field, SiteForm } from "./site-form.tsx";

function Options({ stored }: { stored: Settings }): JSX.Element {
  const [settings, setSettings] = useState(stored);
  const [outcome, setOutcome] = useState<{ text: string; isMistake: boolean }>();
  const language = languageOf(settings.language === "auto" ? navigator.language : settings.language);
  const say = sayIn(language);
  const change = (values: Partial<Settings>): void => setSettings((now) => ({ ...now, ...values }));
  const changeSite = (index: number, values: Partial<Site>): void =>
    setSettings((now) => ({
      ...now,
      sites: now.sites.map((site, at) => (at === index ? { ...site, ...values } : site)),
    }));

  async function run(action: () => Promise<string>): Promise<void> {
    setOutcome(undefined);
    try {
      setOutcome({ text: await action(), isMistake: false });
    } catch (error) {
      setOutcome({
        text: error instanceof Mistake ? error.message : say("failed", { reason: String(error) }),
        isMistake: true,
      });
    }
  }

  const onSave = (event: Event): Promise<void> => {
    event.preventDefault();
    return run(async () => {
      const tidy = checked(settings, say);
      setSettings(tidy);
      return save(tidy, say);
    });
  };
  const onPick = (site: Site, index: number, part: Part): Promise<void> =>
    run(async () => {
      const picked = await pick(site, part, say);
      if (picked) changeSite(index, { [part]: picked.selector });
      return picked ? say("pick.done", { part: say(part), count: picked.count }) : "";
    });
  const onImport = (input: HTMLInputElement): Promise<void> =>
    run(async () => {
      const [file] = input.files ?? [];
      input.value = "";
      if (file) setSettings(await readFile(file, say));
      return file ? say("imported") : "";
    });
  // The key is tried first, so that a key that can do too much is never handed out.
  const onExport = (): Promise<void> =>
    run(async () => {
      const tidy = checked(settings, say);
      await tryKey(tidy, say);
      download(tidy);
      return "";
    });

  return (
    <form lang={language} onSubmit={onSave}>
      <h1>{say("title")}</h1>
      <fieldset>
        <legend>{say("file")}</legend>
        <p>{say("file.help")}</p>
        <label class="field">
          {say("import")}
          <input type="file" accept=".json" onChange={({ currentTarget }) => onImport(currentTarget)} />
        </label>
        <button type="button" onClick={onExport}>
          {say("export")}
        </button>
      </fieldset>
      <fieldset>
        <legend>{say("connection")}</legend>
        <Field
          label={say("address")}
          value={settings.address}
          placeholder="https://draftgate.example.com"
          onChange={(address) => change({ address })}
        />
        <Field label={say("key")} type="password" value={settings.key} onChange={(key) => change({ key })} />
        <label class="field">
          {say("when_unreachable")}
          <select
            value={settings.when_unreachable}
            onChange={({ currentTarget }) =>
              change({ when_unreachable: currentTarget.value as Settings["when_unreachable"] })
            }
          >
            {WHEN_UNREACHABLE.map((choice) => (
              <option key={choice} value={choice}>
                {say(choice)}
              </option>
            ))}
          </select>
        </label>
        <label class="field">
          {say("language")}
          <select
            value={settings.language}
            onChange={({ currentTarget }) => change({ language: currentTarget.value as Settings["language"] })}
          >
            <option value="auto">{say("auto")}</option>
            <option value="en">English</option>
            <option value="ru">Русский</option>
          </select>
        </label>
      </fieldset>
      {settings.sites.map((site, index) => (
        <SiteForm
          key={index}
          site={site}
          say={say}
          onChange={(values) => changeSite(index, values)}
          onPick={(part) => onPick(site, index, part)}
          onRemove={() => change({ sites: settings.sites.toSpliced(index, 1) })}
        />
      ))}
      <button type="button" onClick={() => change({ sites: [...settings.sites, Site.parse({})] })}>
        {say("site.add")}
      </button>
      <footer>
        <button type="submit">{say("save")}</button>
        <p role="status" class={outcome?.isMistake ? "mistake" : undefined}>
          {outcome?.text}
        </p>
      </footer>
    </form>
  );
}

void loadSettings().then((stored) => render(<Options stored={stored} />, document.body));
