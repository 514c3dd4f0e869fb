import { messageOf } from "../../../shared/messages/catalog.ts";
import { attachingIn } from "../../../shared/reading/ticket/attachments.ts";
import { defineRule } from "../rule.ts";

export const missingAttachment = defineRule({
  code: "missing_attachment",
  why: "Flags a draft that says a file is attached, when the request's `attachments` is an empty list. With no list it is not known, and nothing is flagged. The customer's own attachment, one in another message and a request for one all pass.",
  message: messageOf("missing_attachment.message"),
  fix: messageOf("missing_attachment.fix"),
  find: ({ draft, request }) =>
    request.attachments?.length === 0 ? draft.body.filter(attachingIn).map(({ span }) => ({ span })) : [],
});
