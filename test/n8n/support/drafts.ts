import { GOOD, NO_NEXT_STEP, REFUND_PROMISE } from "../../support/cases.ts";
import { RUDE } from "../../support/review.ts";

/** One request for each decision, in the order of the node's outputs. */
export const DRAFTS = {
  send: GOOD,
  edit: RUDE,
  review: NO_NEXT_STEP,
  escalate: { ...GOOD, customer_message: `My lawyer will sue you. ${GOOD.customer_message}` },
  block: REFUND_PROMISE,
};

/** A reply that breaks JSON built by hand. */
export const AWKWARD = "Thank you \\ \\n 'ok' $& 🙂!\r\n\n\tThe shop opens at 10 am on \"Saturdays\". ";
