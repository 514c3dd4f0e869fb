import type { VNode } from "preact";
import type { Parent } from "./parts.tsx";
import { linkTo, useVisit } from "./visit.ts";

/** A field with its name above it. */
export const Field = ({ title, hint, children }: Parent & { title: string; hint?: string }): VNode => (
  // biome-ignore lint/a11y/noLabelWithoutControl: the control comes as a child.
  <label class="field">
    <span>{title}</span>
    {children}
    {hint && <small>{hint}</small>}
  </label>
);

export const Tick = ({ name, checked, children }: Parent & { name: string; checked?: boolean }): VNode => (
  <label class="tick">
    <input type="checkbox" name={name} checked={checked} /> {children}
  </label>
);

/** Each option is its value and what it shows. */
export const Select = ({
  name,
  value,
  options,
  label,
}: {
  name: string;
  value?: string;
  options: (readonly [string, string])[];
  label?: string;
}): VNode => (
  <select name={name} aria-label={label}>
    {options.map(([each, shown]) => (
      <option key={each} value={each} selected={each === value}>
        {shown}
      </option>
    ))}
  </select>
);

/** A choice that narrows a list. `any` names its empty option, and a value that came with a link is offered too. */
export const FilterSelect = ({
  any,
  options,
  show,
  ...select
}: {
  name: string;
  value: string | undefined;
  label?: string;
  any: string;
  options: readonly string[];
  show(option: string): string;
}): VNode => (
  <Select
    {...select}
    options={[
      ["", any],
      ...[...new Set([...options, select.value || []].flat())].map((each) => [each, show(each)] as const),
    ]}
  />
);

/** Links to the same page for each profile. */
export const ProfileTabs = ({
  path,
  profile,
  profiles,
}: {
  path: string;
  profile: string;
  profiles: string[];
}): VNode => (
  <p class="facts">
    {useVisit().say("controls.profile")}:
    {profiles.map((name) => (
      <a key={name} href={linkTo(path, { profile: name })} aria-current={name === profile}>
        {name}
      </a>
    ))}
  </p>
);

/** A textarea drops one line break at its start, so it is given one to drop. */
export const TextBox = ({
  text = "",
  rows = 4,
  ...textarea
}: {
  name: string;
  text?: string;
  rows?: number;
  required?: boolean;
  readOnly?: boolean;
  "aria-label"?: string;
  "data-returned"?: boolean;
}): VNode => <textarea {...textarea} rows={rows}>{`\n${text}`}</textarea>;

/** A one-line field whose name stands inside it. */
export const NoteInput = ({
  label,
  ...input
}: {
  label: string;
  name: string;
  value?: string;
  maxlength: number;
  "data-focus"?: boolean;
}): VNode => <input {...input} aria-label={label} placeholder={label} />;
