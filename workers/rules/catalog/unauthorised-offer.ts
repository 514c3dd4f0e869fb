import { messageOf } from "../../../shared/messages/catalog.ts";
import { actionsOf } from "../../../shared/reading/ticket/actions.ts";
import { isSmallGoodwill } from "../../../shared/reading/ticket/goodwill.ts";
import { offerIn, speaksOf } from "../../../shared/reading/ticket/offers.ts";
import { refundStatements } from "../../../shared/reading/ticket/refund-promises.ts";
import { defineRule } from "../rule.ts";

export const unauthorisedOffer = defineRule({
  code: "unauthorised_offer",
  basis: "suspicion",
  why: "Flags a discount, a gift, something at the company's expense or an exception to the rules, when no source or record speaks of one and there is no note, internal source or recorded action that could allow it. `goodwill_limit` allows small gifts.",
  message: messageOf("unauthorised_offer.message"),
  fix: messageOf("unauthorised_offer.fix"),
  find({ draft, ticket, profile, request }) {
    const refunds = refundStatements(draft.written).map(({ sentence }) => sentence);
    const offers = draft.written.filter(
      (sentence) =>
        offerIn(sentence) && !refunds.includes(sentence) && !isSmallGoodwill(sentence, profile.goodwill_limit),
    );
    if (offers.length === 0) return [];
    const isApproved =
      ticket.history.some(({ role }) => role === "note") ||
      ticket.sources.some(({ internal }) => internal) ||
      actionsOf(ticket).some(({ progress }) => progress !== "failed");
    const terms = [
      JSON.stringify([ticket.context, request.actions]),
      ...ticket.sources.filter(({ deprecated }) => !deprecated).map(({ text }) => text),
    ];
    return isApproved ? [] : offers.filter((sentence) => !terms.some((text) => speaksOf(offerIn(sentence), text)));
  },
});
