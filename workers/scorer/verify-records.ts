import { withWords } from "../../shared/reading/languages/packs.ts";
import { isConditional } from "../../shared/reading/text/grammar.ts";
import { quantitiesIn } from "../../shared/reading/text/quantities.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { actionMeant, actionsOf, reportsAction, showsChange } from "../../shared/reading/ticket/actions.ts";
import { amountsOf } from "../../shared/reading/ticket/amounts.ts";
import { attachingIn } from "../../shared/reading/ticket/attachments.ts";
import { isAboutCustomer } from "../../shared/reading/ticket/old-tickets.ts";
import { isInFailedCall, isStatus, toldProgress } from "../../shared/reading/ticket/progress.ts";
import { type DataRecord, SOMEONE_ELSES_FIELD, withDescendants } from "../../shared/reading/ticket/records.ts";
import { refundStatements } from "../../shared/reading/ticket/refund-promises.ts";
import { fitsAmount, mentionsRefund, refundsOf } from "../../shared/reading/ticket/refund-records.ts";
import { ATTACHMENTS_ID } from "../../shared/reading/ticket/ticket.ts";
import type { CaseFile } from "./case-file.ts";
import { isCompanys, type Line } from "./evidence.ts";
import type { Standing } from "./verify-figures.ts";

/* The model says which record bears a sentence out. Code reads that record again. */

const isWithin = (record: DataRecord | undefined, outer: DataRecord): boolean =>
  record !== undefined && (record === outer || isWithin(record.parent, outer));

/** The cited lines that tell of this customer: their records, and sources that name their order. */
const ownLines = (cited: Line[], { ticket }: CaseFile): Line[] =>
  cited
    .filter(isCompanys)
    .filter(({ kind, record, source }) =>
      kind === "record" ? !SOMEONE_ELSES_FIELD.test(record?.name ?? "") : source && isAboutCustomer(source, ticket),
    );

/** A citation of a record's part, or of the record that holds it, is as good as one of the record. */
const isCited = (record: DataRecord, lines: Line[]): boolean =>
  lines.some((line) => line.record && (isWithin(line.record, record) || line.record === record.parent));

const hasFailed = (record: DataRecord): boolean => isInFailedCall(record) || toldProgress(record.fields) === "failed";

function isOnRecord(sentence: Sentence, lines: Line[], { ticket }: CaseFile): boolean {
  const refunds = refundsOf(ticket);
  const granted = refunds.filter(
    ({ state, record, source_id }) =>
      (state === "done" || state === "under_way") &&
      (record ? isCited(record, lines) : lines.some((line) => line.source_id === source_id)),
  );
  if (granted.length > 0 && fitsAmount(sentence.text, granted)) return true;
  // An action that code does not know as a refund counts when it succeeded and has the very amount.
  const amounts = actionsOf(ticket)
    .filter(
      ({ record, progress }) =>
        progress === "done" &&
        isCited(record, lines) &&
        !refunds.some((refund) => refund.record && isWithin(refund.record, record)),
    )
    .flatMap(({ record }) => withDescendants(record).flatMap((each) => amountsOf(each, /amount/)));
  const namesAmount = quantitiesIn(sentence.text).some(({ unit }) => unit === "money");
  return namesAmount && amounts.length > 0 && fitsAmount(sentence.text, [{ amounts }]);
}

const ENDS_THE_SALE = withWords(/<verify_records.ends_the_sale>/i);

/** True when the cited records show that something has set a refund going, such as a withdrawal that was registered. */
function isSetGoing(sentence: Sentence, lines: Line[], { ticket }: CaseFile): boolean {
  const refunds = refundsOf(ticket);
  if (refunds.some(({ state }) => state === "failed")) return false;
  const cited = refunds.filter(({ record }) => record && isCited(record, lines));
  if (cited.length > 0) return cited.every(({ state }) => state !== "none") && fitsAmount(sentence.text, cited);
  return actionsOf(ticket).some(({ record, progress }) => progress === "done" && isCited(record, lines));
}

/**
 * For a sentence that reports, promises or offers money back. A report needs the refund's own record. Anything less
 * needs the cited terms, and an outright promise also needs a record of what entitles this customer.
 */
export function refundStanding(sentence: Sentence, cited: Line[], file: CaseFile): Standing {
  const lines = ownLines(cited, file);
  if (isOnRecord(sentence, lines, file)) return "firm";
  const force = refundStatements(file.draft.written).find((statement) => statement.sentence === sentence)?.force;
  const citesTerms = cited.some(
    (line) => line.kind === "source" && isCompanys(line) && mentionsRefund(line.source?.text ?? ""),
  );
  if (force === undefined) return isSetGoing(sentence, lines, file) ? "weak" : "none";
  if (!citesTerms || force === "report") return "none";
  if (force === "offer") return "firm";
  const before = file.sentences[file.sentences.indexOf(sentence) - 1];
  const isEntitled =
    refundsOf(file.ticket).length === 0 &&
    isSetGoing(
      sentence,
      lines.filter(({ quote }) => ENDS_THE_SALE.test(quote)),
      file,
    );
  return isEntitled || (before && isConditional(before)) ? "weak" : "none";
}

/** For a sentence that reports a change. A record that only shows how things stand is weaker than one of the action. */
export function actionStanding(sentence: Sentence, cited: Line[], file: CaseFile): Standing {
  const lines = ownLines(cited, file);
  const actions = actionsOf(file.ticket);
  const { progress } =
    actionMeant(
      sentence,
      actions.filter(({ record }) => isCited(record, lines)),
    ) ?? {};
  const isAttaching = !reportsAction(sentence) && attachingIn(sentence) !== undefined;
  const goesWithTheReply = ({ kind, source_id }: Line): boolean =>
    kind === "planned" || (isAttaching && source_id === ATTACHMENTS_ID);
  if (progress === "done" || cited.some(goesWithTheReply)) return "firm";
  if (progress === "failed" || (progress === "open" && reportsAction(sentence))) return "none";
  if (progress) return "weak";
  if (actions.some((action) => action.progress === "failed")) return "none";
  const showsIt = ({ record }: Line): boolean =>
    !record || (!isInFailedCall(record) && (!reportsAction(sentence) || showsChange(sentence, record)));
  return cited.some(({ kind }) => kind === "note" || kind === "agent") || lines.some(showsIt) ? "weak" : "none";
}

/** For a stated status, where code knew no record as the order's or the payment's. */
export function statusStanding(cited: Line[], file: CaseFile): Standing {
  const records = ownLines(cited, file).flatMap(({ record }) => record ?? []);
  if (records.some((record) => record.fields.some(isStatus) && !hasFailed(record))) return "firm";
  const hasEntry = records.some(
    ({ path, fields }) => path !== "" && fields.some(({ value }) => /\d/.test(String(value))),
  );
  return hasEntry || cited.some(({ kind }) => kind === "note" || kind === "agent") ? "weak" : "none";
}
