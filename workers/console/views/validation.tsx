import type { VNode } from "preact";
import type { ValidationResult } from "../../../shared/domain/validation.ts";
import { faultsOf } from "../approval.ts";
import type { ItemDetails } from "../item-actions.ts";
import { Card, legible } from "./parts.tsx";
import { Evidence, Fields } from "./ticket.tsx";
import { useVisit } from "./visit.ts";

export function ValidationView({ result, details }: { result: ValidationResult; details: ItemDetails }): VNode {
  const { say, term, language } = useVisit();
  const { actions, value, validation, audit } = result;
  const faults = faultsOf(result);
  const callOf = (path: string): number | undefined =>
    path.startsWith("/tool_calls/") ? Number(path.split("/")[2]) : undefined;
  const invalidCalls = [...new Set(faults.flatMap(({ path }) => callOf(path) ?? []))];
  const nameOf = (call: number): string => legible(details.tool_names?.[call] ?? `#${call + 1}`);
  const lacksValue = value === null && faults.some(({ path }) => callOf(path) === undefined);
  return (
    <div class="columns">
      <div>
        <Card title={say("validation.what_would_be")} aside={audit.contract}>
          {actions.length === 0 && <p class="quiet">{say("validation.no_action")}</p>}
          {actions.map((action) => (
            <div key={action.idempotency_key} class="issue">
              <h3>{action.name}</h3>
              <p class="text draft">{legible(action.action_preview)}</p>
              <Fields data={action.arguments} />
            </div>
          ))}
          {invalidCalls.map((call) => (
            <p key={call} class="notice warn">
              {say("validation.call_left_out", { name: nameOf(call) })}
            </p>
          ))}
          {lacksValue && <p class="notice warn">{say("validation.output_left_out")}</p>}
        </Card>
        {value !== null && (
          <Card title={say("validation.the_models_output")} aside={audit.model}>
            <Fields data={value} />
          </Card>
        )}
      </div>
      <div>
        <Card title={say("validation.why_needs_person")}>
          {validation.errors.length === 0 && <p>{say("validation.asks_for_person")}</p>}
          {validation.errors.map((error) => {
            const { code, path, message } = error;
            const call = callOf(path);
            const isOwn = term(code) === code;
            return (
              <div key={code + path} class={faults.includes(error) ? "issue high" : "issue"}>
                <h3>
                  {term(code)}{" "}
                  <small>
                    {call === undefined ? legible(path) : path.replace(/^(?:\/\w+){3}/, () => nameOf(call))}
                  </small>
                </h3>
                {(language === "en" || isOwn) && <p>{legible(message)}</p>}
              </div>
            );
          })}
        </Card>
        <Evidence request={details.request} isOpen />
      </div>
    </div>
  );
}
