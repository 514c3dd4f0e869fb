import type { VNode } from "preact";
import type { ValidationResult } from "../../../shared/domain/validation.ts";
import type { ItemDetails } from "../item-actions.ts";
import { Card, legible } from "./parts.tsx";
import { Evidence, Fields } from "./ticket.tsx";
import { useVisit } from "./visit.ts";

export function ValidationView({ result, details }: { result: ValidationResult; details: ItemDetails }): VNode {
  const { say } = useVisit();
  const { actions, value, validation, audit } = result;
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
          {validation.errors.map(({ code, path, message }) => (
            <div key={code + path} class="issue high" lang="en">
              <h3>
                {code} <small>{legible(path)}</small>
              </h3>
              <p>{message}</p>
            </div>
          ))}
        </Card>
        <Evidence request={details.request} isOpen />
      </div>
    </div>
  );
}
