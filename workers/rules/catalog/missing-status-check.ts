import { messageOf } from "../../../shared/messages/catalog.ts";
import { isAboutCustomer } from "../../../shared/reading/ticket/old-tickets.ts";
import { refundStatements } from "../../../shared/reading/ticket/refund-promises.ts";
import { refundsOf } from "../../../shared/reading/ticket/refund-records.ts";
import { assertionsIn, statusesOf } from "../../../shared/reading/ticket/status.ts";
import { defineRule } from "../rule.ts";
import { unsupportedRefundPromise } from "./unsupported-refund-promise.ts";

export const missingStatusCheck = defineRule({
  code: "missing_status_check",
  basis: "suspicion",
  why: "Flags a statement about this customer's payment, refund or order when neither the context nor a source about this customer holds its status. General terms and conditions pass.",
  message: messageOf("missing_status_check.message"),
  fix: messageOf("missing_status_check.fix"),
  find(input) {
    const { draft, ticket } = input;
    const refunds = refundStatements(draft.written);
    const unchecked =
      refunds.length > 0 && refundsOf(ticket).length === 0
        ? unsupportedRefundPromise.find(input).filter(({ severity }) => !severity)
        : [];
    const asserting = draft.written.filter(
      (sentence) =>
        !refunds.some((refund) => refund.sentence === sentence) &&
        assertionsIn(sentence).some(({ subject }) => statusesOf(ticket, subject).length === 0),
    );
    const isOnRecord = asserting.length > 0 && ticket.sources.some((source) => isAboutCustomer(source, ticket));
    return [...unchecked, ...(isOnRecord ? [] : asserting)];
  },
});
