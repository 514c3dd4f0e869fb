import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { OPTIONAL_PARTS, type Part, REQUIRED_PARTS, type Site } from "../settings.ts";
import type { Say } from "./say.ts";

interface FieldProps {
  label: string;
  value: string;
  type?: "text" | "password";
  placeholder?: string;
  onChange(value: string): void;
  children?: JSX.Element;
}

export function Field({ label, value, type, placeholder, onChange, children }: FieldProps): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        type={type}
        value={value}
        placeholder={placeholder}
        autocomplete="off"
        spellcheck={false}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
      />
      {children}
    </div>
  );
}

interface SiteProps {
  site: Site;
  say: Say;
  onChange(change: Partial<Site>): void;
  onPick(part: Part): void;
  onRemove(): void;
}

export function SiteForm({ site, say, onChange, onPick, onRemove }: SiteProps): JSX.Element {
  const partField = (part: Part): JSX.Element => (
    <Field key={part} label={say(part)} value={site[part]} onChange={(value) => onChange({ [part]: value })}>
      <button type="button" aria-label={`${say("pick")}: ${say(part)}`} onClick={() => onPick(part)}>
        {say("pick")}
      </button>
    </Field>
  );
  return (
    <fieldset>
      <legend>{say("site")}</legend>
      <Field
        label={say("site.address")}
        value={site.address}
        placeholder="https://help.example.com"
        onChange={(address) => onChange({ address })}
      />
      <p>{say("site.help")}</p>
      {REQUIRED_PARTS.map(partField)}
      <label>
        <input
          type="checkbox"
          checked={site.newest_first}
          onChange={({ currentTarget }) => onChange({ newest_first: currentTarget.checked })}
        />{" "}
        {say("newest_first")}
      </label>
      <Field
        label={say("shortcuts")}
        value={site.shortcuts}
        placeholder="Enter, Alt+S"
        onChange={(shortcuts) => onChange({ shortcuts })}
      />
      <details>
        <summary>{say("more")}</summary>
        {OPTIONAL_PARTS.map(partField)}
      </details>
      <button type="button" onClick={onRemove}>
        {say("site.remove")}
      </button>
    </fieldset>
  );
}
