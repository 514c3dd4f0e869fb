import { messageOf } from "../../../shared/messages/catalog.ts";
import { wrongNameIn } from "../../../shared/reading/ticket/addressee.ts";
import { defineRule } from "../rule.ts";

export const wrongAddressee = defineRule({
  code: "wrong_addressee",
  basis: "suspicion",
  why: "Flags a greeting with a name that differs from the customer's signature, from the name in their record and from an agent's earlier greeting. A shortened name passes, and so does any name when the ticket gives none in the same script.",
  message: messageOf("wrong_addressee.message"),
  fix: messageOf("wrong_addressee.fix"),
  find({ draft, ticket }) {
    const wrong = wrongNameIn(draft.body, ticket);
    return wrong ? [{ span: wrong.span }] : [];
  },
});
