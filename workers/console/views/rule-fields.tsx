import type { VNode } from "preact";
import { FigureKind } from "../../../shared/domain/company-rule.ts";
import { SEVERITIES } from "../../../shared/domain/issue.ts";
import { Field, Select, Tick } from "./fields.tsx";
import { legible } from "./parts.tsx";
import { useVisit } from "./visit.ts";

interface RuleProps {
  index: number;
  fields: Record<string, string | undefined>;
  isNew: boolean;
  isOpen: boolean;
}

/** The fields of one company rule. */
export function RuleFields({ index, fields, isNew, isOpen }: RuleProps): VNode {
  const { say, term } = useVisit();
  const of = (name: string): { name: string; value: string | undefined } => ({
    name: `rule.${index}.${name}`,
    value: fields[`rule.${index}.${name}`],
  });
  const condition = (part: "when" | "unless"): VNode => (
    <fieldset class="condition">
      <legend>{say(`rule_form.${part}`)}</legend>
      <Field title={say("rule_form.words")} hint={part === "when" ? say("rule_form.words_hint") : undefined}>
        <input {...of(`${part}.words`)} />
      </Field>
      <Field title={say("rule_form.has")}>
        <Select
          {...of(`${part}.has`)}
          options={[["", "–"], ...FigureKind.options.map((kind) => [kind, say(`rule_form.has.${kind}`)] as const)]}
        />
      </Field>
      {(["over", "under"] as const).map((limit) => (
        <Field key={limit} title={say(`rule_form.${limit}`)}>
          <input type="number" step="any" {...of(`${part}.${limit}`)} />
        </Field>
      ))}
    </fieldset>
  );
  return (
    <details class="rule" open={isOpen}>
      <summary>
        {isNew ? say("rule_form.add") : <strong>{of("id").value}</strong>}{" "}
        {!isNew && legible(of("message").value ?? "")}
      </summary>
      <div class="pair">
        <Field title={say("rule_form.id")} hint={say("rule_form.id_hint")}>
          <input {...of("id")} maxlength={64} autocapitalize="none" />
        </Field>
        <Field title={say("rule_form.severity")} hint={say("policy.severity_hint")}>
          <Select
            {...of("severity")}
            options={[["", say("policy.usual")], ...SEVERITIES.map((each) => [each, term(each)] as const)]}
          />
        </Field>
      </div>
      {condition("when")}
      {condition("unless")}
      <div class="pair">
        <Field title={say("rule_form.message")}>
          <input {...of("message")} maxlength={500} />
        </Field>
        <Field title={say("rule_form.fix")}>
          <input {...of("fix")} maxlength={500} />
        </Field>
      </div>
      <p class="line">
        <Tick name={of("needs").name} checked={Boolean(of("needs").value)}>
          {say("rule_form.needs")}
        </Tick>
        {!isNew && (
          <Tick name={of("remove").name} checked={Boolean(of("remove").value)}>
            {say("rule_form.remove")}
          </Tick>
        )}
      </p>
    </details>
  );
}
