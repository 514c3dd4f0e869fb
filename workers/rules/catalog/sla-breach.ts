import { messageOf } from "../../../shared/messages/catalog.ts";
import { defineRule } from "../rule.ts";

export const slaBreach = defineRule({
  code: "sla_breach",
  why: "Flags a draft that comes in after the request's `sla_due_at`.",
  message: messageOf("sla_breach.message"),
  fix: messageOf("sla_breach.fix"),
  find: ({ request, now }) => (request.sla_due_at && Date.parse(request.sla_due_at) < now ? [{}] : []),
});
