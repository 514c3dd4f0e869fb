import { messageOf } from "../../../shared/messages/catalog.ts";
import { defineRule } from "../rule.ts";

export const forbiddenAction = defineRule({
  code: "forbidden_action",
  why: "Flags each of the request's `actions` that the request or the profile forbids, or that is missing from a list of allowed actions. Forbidden wins.",
  message: messageOf("forbidden_action.message"),
  fix: messageOf("forbidden_action.fix"),
  find: ({ request, profile }) =>
    (request.actions ?? [])
      .filter((action) =>
        [request, profile].some(
          ({ allowed_actions: allowed, forbidden_actions: forbidden }) =>
            forbidden?.includes(action) || (allowed?.length && !allowed.includes(action)),
        ),
      )
      .map((action) => ({
        message: messageOf("forbidden_action.named", { action }),
      })),
});
