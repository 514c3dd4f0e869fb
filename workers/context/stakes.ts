import { withWords } from "../../shared/reading/languages/packs.ts";
import { isConditional } from "../../shared/reading/text/grammar.ts";
import { quantitiesIn } from "../../shared/reading/text/quantities.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { packPhrases } from "../../shared/reading/text/word-list.ts";
import { isStatus, wordsOfValue } from "../../shared/reading/ticket/progress.ts";
import { contextFields } from "../../shared/reading/ticket/records.ts";
import { refundStatements } from "../../shared/reading/ticket/refund-promises.ts";
import { refundsOf } from "../../shared/reading/ticket/refund-records.ts";
import type { Ticket } from "../../shared/reading/ticket/ticket.ts";

/*
 * Whether a wrong reply could cost this customer their money, their account or a right. Asking a price, or how to pay,
 * names money and puts none at stake.
 */

/** The customer wants money back, or says that theirs was taken, lost or refused. */
const MONEY_CLAIMED = packPhrases("stakes.money_claimed");
const ACCOUNT_AT_RISK = packPhrases("stakes.account_at_risk");
const LEGAL_RIGHT = packPhrases("stakes.legal_right");
/** The draft says that money is owed, failed, or does or does not go back to this customer. */
const MONEY_DECIDED = packPhrases("stakes.money_decided");

const SECURES_THE_ACCOUNT = packPhrases("stakes.secures_the_account");

const GOES_BACK = withWords(/<stakes.goes_back>/iu);
const namesMoney = ({ text }: Sentence): boolean => quantitiesIn(text).some(({ unit }) => unit === "money");

const TROUBLE = withWords(/<stakes.trouble>/u);
const ABOUT_MONEY = withWords(/<status.about_payment>/);

const hasTroubledPayment = (ticket: Ticket): boolean =>
  contextFields(ticket).some(
    (field) =>
      isStatus(field) && ABOUT_MONEY.test(`${field.name} ${wordsOfValue(field)}`) && TROUBLE.test(wordsOfValue(field)),
  );

export function isAtStake(ticket: Ticket, customer: Sentence[], draft: Sentence[]): boolean {
  return (
    customer.some((sentence) => [MONEY_CLAIMED, ACCOUNT_AT_RISK, LEGAL_RIGHT].some((words) => words.has(sentence))) ||
    draft.some((sentence) => MONEY_DECIDED.has(sentence) && !isConditional(sentence)) ||
    refundStatements(draft).some(({ force }) => force !== "offer") ||
    (draft.some(({ text }) => GOES_BACK.test(text)) && draft.some(namesMoney)) ||
    draft.some((sentence) => SECURES_THE_ACCOUNT.has(sentence)) ||
    refundsOf(ticket).some(({ state }) => state !== "none") ||
    hasTroubledPayment(ticket)
  );
}
