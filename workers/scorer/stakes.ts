import type { Tier } from "../../shared/domain/verdict.ts";
import { agrees } from "../../shared/reading/text/agreement.ts";
import { quantitiesIn } from "../../shared/reading/text/quantities.ts";
import { refundStatements } from "../../shared/reading/ticket/refund-promises.ts";
import { mentionsRefund } from "../../shared/reading/ticket/refund-records.ts";
import { quantitiesOf } from "./evidence.ts";
import type { Verified } from "./sentences.ts";

/** True when the sentence speaks of a refund, with an amount that is this customer's and not a published one. */
function namesOwnRefund({ sentence, cited }: Verified): boolean {
  const published = cited.filter(({ kind }) => kind === "source").flatMap(quantitiesOf);
  return (
    mentionsRefund(sentence.text) &&
    quantitiesIn(sentence.text).some(
      (amount) => amount.unit === "money" && !published.some((known) => agrees(amount, known)),
    )
  );
}

/** Money that goes back to this customer is never a small matter, however the model rates the ticket. */
export function leastStakes(verified: Verified[]): Tier {
  const isGranted = refundStatements(verified.map(({ sentence }) => sentence)).some(({ force }) => force === "report");
  return isGranted || verified.some((each) => each.ruling.is === "refund" || namesOwnRefund(each)) ? "medium" : "low";
}
