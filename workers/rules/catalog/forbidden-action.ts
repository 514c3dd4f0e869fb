import { actionNameOf } from "../../../shared/domain/check-request.ts";
import { messageOf } from "../../../shared/messages/catalog.ts";
import { actionsOf } from "../../../shared/reading/ticket/actions.ts";
import { isToolsResult } from "../../../shared/reading/ticket/records.ts";
import { defineRule } from "../rule.ts";

export const forbiddenAction = defineRule({
  code: "forbidden_action",
  why: "Flags each of the request's `actions` that the request or the profile forbids, or that is missing from a list of allowed actions. Forbidden wins. A forbidden tool that a bot has already called is flagged too, unless the call failed.",
  message: messageOf("forbidden_action.message"),
  fix: messageOf("forbidden_action.fix"),
  find({ request, profile, ticket }) {
    const forbidden = [request, profile].flatMap(({ forbidden_actions = [] }) => forbidden_actions);
    const isUnlisted = (action: string): boolean =>
      [request, profile].some(({ allowed_actions: allowed }) => allowed?.length && !allowed.includes(action));
    const planned = (request.actions ?? []).filter((action) => forbidden.includes(action) || isUnlisted(action));
    const taken = actionsOf(ticket)
      .filter(({ record, progress }) => isToolsResult(record) && progress !== "failed")
      .flatMap(({ names }) => names.map(actionNameOf))
      .filter((action) => forbidden.includes(action));
    return Array.from(new Set([...planned, ...taken]), (action) => ({
      message: messageOf("forbidden_action.named", { action }),
    }));
  },
});
