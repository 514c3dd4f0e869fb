import { messageOf } from "../../../shared/messages/catalog.ts";
import { readSentences } from "../../../shared/reading/text/sentences.ts";
import {
  actionMeant,
  actionsOf,
  namesAFailure,
  reportsAction,
  showsChange,
  tellsOfAChange,
} from "../../../shared/reading/ticket/actions.ts";
import { isAboutCustomer } from "../../../shared/reading/ticket/old-tickets.ts";
import { dataOf, recordsOf } from "../../../shared/reading/ticket/records.ts";
import { defineRule, type Finding } from "../rule.ts";

export const unconfirmedAction = defineRule({
  code: "unconfirmed_action",
  basis: "suspicion",
  why: "Flags a change that the draft reports, such as \"I've cancelled it\", as high when the recorded action failed or is undecided, and as medium when nothing shows it. A successful action, the request's `actions`, a record of the new state and an agent's earlier word all bear it out.",
  message: messageOf("unconfirmed_action.message"),
  fix: messageOf("unconfirmed_action.fix"),
  find({ draft, ticket, request }) {
    return draft.written
      .filter((sentence) => reportsAction(sentence) || tellsOfAChange(sentence))
      .slice(0, 20)
      .flatMap((sentence): Finding[] => {
        const { span } = sentence;
        if (namesAFailure(sentence, actionsOf(ticket))) return [{ span }];
        const action = actionMeant(sentence, actionsOf(ticket));
        if (action) return action.progress === "failed" || action.progress === "open" ? [{ span }] : [];
        const isShown =
          !reportsAction(sentence) ||
          Boolean(request.actions?.length) ||
          recordsOf(ticket).some((record) => showsChange(sentence, record)) ||
          ticket.history.some(
            ({ role, text }) => role === "note" || (role === "agent" && readSentences(text).some(reportsAction)),
          ) ||
          ticket.sources.some((source) => dataOf(source) === undefined && isAboutCustomer(source, ticket));
        return isShown ? [] : [{ span, severity: "medium" }];
      });
  },
});
