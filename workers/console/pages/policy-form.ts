import { hashOf } from "../../../shared/basics/hash.ts";
import {
  type CompanyRule,
  type Condition,
  faultOfRule,
  MOST_COMPANY_RULES,
} from "../../../shared/domain/company-rule.ts";
import { EditableSettings } from "../../../shared/domain/policy-edits.ts";
import { inputReader } from "../../../shared/domain/read-input.ts";
import { Refusal } from "../../../shared/domain/refusal.ts";
import { textOf } from "../../../shared/messages/catalog.ts";
import { type Form, linesIn } from "./forms.ts";

/* A profile's settings as the fields of its form, and back. What the form has no field for stays as it was. */

const readSettings = inputReader(EditableSettings, "invalid_request");

const BETWEEN_PHRASES = /[,;]/g;

const TICKED = "on";
const tick = (isOn: boolean): string | undefined => (isOn ? TICKED : undefined);

/** A pattern, or a phrase with a severity or a fix of its own, can only be kept or dropped. */
export const keepingFieldOf = (entry: object): string => `keeps.${hashOf(entry).slice(0, 12)}`;

function fieldsOfRule(
  { id, when, unless = {}, severity, message, fix, needs }: CompanyRule,
  i: number,
): [string, string | undefined][] {
  const condition = (
    part: string,
    { has, over, under, words = [] }: Condition,
  ): Record<string, string | undefined> => ({
    [`${part}.has`]: has,
    [`${part}.over`]: over?.toString(),
    [`${part}.under`]: under?.toString(),
    [`${part}.words`]: words.map((phrase) => phrase.replaceAll(BETWEEN_PHRASES, " ")).join(", "),
  });
  const fields = {
    id,
    ...condition("when", when),
    ...condition("unless", unless),
    severity,
    message,
    fix,
    needs: tick(needs === "lead"),
  };
  return Object.entries(fields).map(([name, value]) => [`rule.${i}.${name}`, value]);
}

export function fieldsOfSettings({
  forbidden_phrases,
  company_rules,
  severities,
  thresholds,
  allow,
  shadow,
  auto_send,
}: EditableSettings): Form {
  return {
    phrases: forbidden_phrases.filter((entry) => typeof entry === "string").join("\n"),
    ...Object.fromEntries([
      ...forbidden_phrases.flatMap((entry) => (typeof entry === "string" ? [] : [[keepingFieldOf(entry), TICKED]])),
      ...company_rules.flatMap(fieldsOfRule),
      ...Object.entries(severities).map(([code, set]) => [
        `severity.${code}`,
        typeof set === "object" ? `below_critical.${set.below_critical}` : set,
      ]),
    ]),
    review_below: String(thresholds.review_below),
    edit_below: String(thresholds.edit_below),
    contacts: allow.contacts.join("\n"),
    links: allow.links.join("\n"),
    shadow: tick(shadow),
    enabled: tick(auto_send.enabled),
    require_certificate: tick(auto_send.require_certificate),
    builtin: tick(auto_send.scored_by.includes("builtin")),
  };
}

/** How many rules a form holds, its empty one aside. */
export const rulesInForm = (form: Form): number =>
  Math.min(
    MOST_COMPANY_RULES,
    Math.max(0, ...Object.keys(form).map((name) => Number(/^rule\.(\d+)\./.exec(name)?.[1] ?? -1) + 1)),
  );

function ruleIn(form: Form, i: number, earlier: CompanyRule[]): CompanyRule | undefined {
  const field = (name: string): string | undefined => form[`rule.${i}.${name}`]?.trim() || undefined;
  const number = (name: string): number | undefined => (field(name) === undefined ? undefined : Number(field(name)));
  const condition = (part: string): Condition | undefined => {
    const words = field(`${part}.words`)
      ?.split(BETWEEN_PHRASES)
      .map((phrase) => phrase.trim())
      .filter(Boolean);
    const given = {
      has: field(`${part}.has`) as Condition["has"],
      over: number(`${part}.over`),
      under: number(`${part}.under`),
      words,
    };
    return Object.values(given).some((value) => value !== undefined) ? given : undefined;
  };
  const [id, when, unless, message] = [field("id"), condition("when"), condition("unless"), field("message")];
  if (field("remove") || !(id || when || unless || message)) return undefined;
  const own = {
    severity: field("severity") as CompanyRule["severity"],
    message,
    fix: field("fix"),
    needs: field("needs") ? ("lead" as const) : undefined,
  };
  return {
    id: id ?? "",
    when: when ?? {},
    unless,
    ...own,
    criterion: earlier.find((rule) => rule.id === id)?.criterion,
  };
}

/** Throws a Refusal or an InputError that names what is wrong. `now` are the settings that the form was opened with. */
export function settingsInForm(form: Form, now: EditableSettings): EditableSettings {
  const company_rules: CompanyRule[] = [];
  for (let i = 0; i < rulesInForm(form); i++) {
    const rule = ruleIn(form, i, now.company_rules);
    const fault = rule && faultOfRule(rule, company_rules);
    if (fault) throw new Refusal(400, "rule_mistake", textOf(fault), { rule: rule.id || `#${i + 1}`, index: i });
    if (rule) company_rules.push(rule);
  }
  const [review_below, edit_below] = [Number(form.review_below), Number(form.edit_below)];
  if (!(review_below <= edit_below))
    throw new Refusal(400, "odd_thresholds", "The score for review must not be above the score for an edit.");
  const severities = Object.entries(form).flatMap(([name, value = ""]) => {
    const [first, second] = value.split(".");
    return name.startsWith("severity.")
      ? [[name.slice("severity.".length), second ? { below_critical: second } : first]]
      : [];
  });
  const phrases = linesIn(form.phrases);
  // Phrases that stay keep their places, so that a form which is saved untouched changes nothing.
  const staying = now.forbidden_phrases.filter((entry) =>
    typeof entry === "string" ? phrases.includes(entry) : form[keepingFieldOf(entry)],
  );
  const { scored_by } = now.auto_send;
  return readSettings({
    forbidden_phrases: [...staying, ...new Set(phrases.filter((phrase) => !staying.includes(phrase)))],
    company_rules,
    severities: Object.fromEntries(severities),
    thresholds: { review_below, edit_below },
    allow: { ...now.allow, contacts: linesIn(form.contacts), links: linesIn(form.links) },
    shadow: Boolean(form.shadow),
    auto_send: {
      ...now.auto_send,
      enabled: Boolean(form.enabled),
      require_certificate: Boolean(form.require_certificate),
      scored_by: form.builtin
        ? [...new Set([...scored_by, "builtin"])]
        : scored_by.filter((each) => each !== "builtin"),
    },
  });
}
