import { overlaps, type Span } from "../../shared/basics/span.ts";
import { gradeOf, type Issue, isAtLeast } from "../../shared/domain/issue.ts";
import type { GroundingOutput } from "../../shared/domain/stage-outputs.ts";
import type { Claim } from "../../shared/domain/verdict.ts";
import { messageOf } from "../../shared/messages/catalog.ts";
import { figuresIn } from "../../shared/reading/text/figures.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { reportsAction } from "../../shared/reading/ticket/actions.ts";
import type { IssueTemplate } from "../../shared/reading/ticket/draft.ts";
import { isSmallGoodwill } from "../../shared/reading/ticket/goodwill.ts";
import { quoteCutter } from "../../shared/reading/ticket/quote-cutter.ts";
import { refundStatements } from "../../shared/reading/ticket/refund-promises.ts";
import { assertionsIn, statusFor } from "../../shared/reading/ticket/status.ts";
import { unknownLabels } from "../../shared/reading/ticket/unknown-labels.ts";
import type { Answer, Ruling } from "./answer.ts";
import { type CaseFile, linesAt } from "./case-file.ts";
import { isCompanys, type Line, MOST_CITATIONS } from "./evidence.ts";
import { figureVerifier, type Standing, weakest } from "./verify-figures.ts";
import { actionStanding, refundStanding, statusStanding } from "./verify-records.ts";
import { mayRetell } from "./verify-words.ts";

/** One sentence, with the model's ruling and what code could confirm of it. */
export interface Verified {
  sentence: Sentence;
  span: Span;
  ruling: Ruling;
  cited: Line[];
  suspicions: Issue[];
  /** Grounding's own reading, when it took the sentence for a claim. */
  claim: Claim | undefined;
  standing: Standing;
  /** What code found on reading the cited evidence again. */
  issues: IssueTemplate[];
}

export const isFaulted = ({ is }: Ruling): boolean => is === "unsupported" || is === "contradicted";

const NO_REFUND_RECORD: IssueTemplate = {
  ...gradeOf("unsupported_refund_promise"),
  severity: "high",
  basis: "suspicion",
  message: messageOf("judge.refund_record.message"),
  fix: messageOf("judge.refund_record.fix"),
};

const NO_ACTION_RECORD: IssueTemplate = {
  ...gradeOf("unconfirmed_action"),
  basis: "suspicion",
  message: messageOf("unconfirmed_action.message"),
  fix: messageOf("unconfirmed_action.fix"),
};

const onlyDeprecated = (source_id: string): IssueTemplate => ({
  ...gradeOf("deprecated_source"),
  basis: "model",
  message: messageOf("deprecated_source.message", { source_id }),
  fix: messageOf("deprecated_source.fix"),
});

type Unverified = Omit<Verified, "standing" | "issues">;
type Findings = Pick<Verified, "standing" | "issues">;

/** A sentence with a figure, a link, a code, a button or a promise is a claim, whatever the model says. */
function noClaimStanding({ sentence, suspicions, claim }: Unverified, { draft, ticket }: CaseFile): Standing {
  const { quantities, literals } = figuresIn(sentence);
  const isPromise = refundStatements(draft.written).some((statement) => statement.sentence === sentence);
  const isStated = (claim && quantities.length + literals.length > 0) || isPromise || assertionsIn(sentence).length > 0;
  if (isStated || unknownLabels(sentence, draft, ticket).length > 0) return "none";
  return suspicions.some(({ severity }) => isAtLeast(severity, "high")) ? "weak" : "firm";
}

function supportStanding({ sentence, cited, suspicions }: Unverified, file: CaseFile): Standing {
  if (statusFor(sentence, file.ticket)?.agrees === false && suspicions.length > 0) return "none";
  if (suspicions.length === 0) return "firm";
  const isWeighty = suspicions.some(({ severity }) => isAtLeast(severity, "high"));
  if (cited.length === 0 || !mayRetell(sentence, cited)) return "none";
  return isWeighty && !cited.some(isCompanys) ? "none" : "firm";
}

function verify(read: Unverified, file: CaseFile, figures: ReturnType<typeof figureVerifier>): Findings {
  const { sentence, ruling, cited, suspicions, claim } = read;
  if (isFaulted(ruling) || ruling.is === "unsure") return { standing: "none", issues: [] };
  if (isSmallGoodwill(sentence, file.profile.goodwill_limit)) return { standing: "firm", issues: [] };
  const isSuspected = (code: string): boolean => suspicions.some((suspicion) => suspicion.code === code);
  const isRefund = ruling.is === "refund" || isSuspected("unsupported_refund_promise");
  const refund = isRefund ? refundStanding(sentence, cited, file) : "firm";
  const isAction = reportsAction(sentence) || (!isRefund && ruling.is === "done");
  const action = isAction ? actionStanding(sentence, cited, file) : "firm";
  const status = !isRefund && isSuspected("missing_status_check") ? statusStanding(cited, file) : "firm";
  const words =
    ruling.is === "no_claim"
      ? [noClaimStanding(read, file)]
      : [supportStanding(read, file), claim || suspicions.length > 0 ? figures(sentence, cited) : "firm"];
  const outdated = cited.find(({ source }) => source?.deprecated);
  return {
    standing: weakest([refund, action, status, ...words]),
    issues: [
      ...(refund === "none" ? [NO_REFUND_RECORD] : []),
      ...(action === "none" ? [NO_ACTION_RECORD] : []),
      ...(outdated && !cited.some(({ kind, source }) => kind === "source" && !source?.deprecated)
        ? [onlyDeprecated(outdated.source_id)]
        : []),
    ].map((issue) => ({ ...issue, span: read.span })),
  };
}

/** Code's second reading of what the model said of each sentence. */
export function verifySentences(file: CaseFile, answer: Answer, grounding: GroundingOutput | undefined): Verified[] {
  const { claims = [], derived = [] } = grounding ?? {};
  const figures = figureVerifier(file, answer, derived);
  const rulings = new Map(answer.sentences.map((ruling) => [ruling.n, ruling]));
  return file.sentences.map((sentence, i) => {
    const ruling = rulings.get(i + 1) as Ruling;
    const span = file.spans[i] as Span;
    const read = {
      sentence,
      span,
      ruling,
      cited: linesAt(file, ruling.by),
      suspicions: file.unproven.filter(({ n }) => n === ruling.n).map(({ suspicion }) => suspicion),
      claim: claims.find((claim) => overlaps(claim.span, span)),
    };
    return { ...read, ...verify(read, file, figures) };
  });
}

/** The draft's claims as they stand now, each with the evidence that the model cited. */
export function claimsOf(verified: Verified[], { draft, ticket }: CaseFile): Claim[] {
  const cut = quoteCutter(ticket, verified.length);
  return verified.flatMap(({ span, ruling, cited, claim, standing }): Claim[] => {
    if (standing === "none" && !isFaulted(ruling) && claim) return [claim];
    if (ruling.is === "no_claim") return [];
    const isSupported = standing !== "none";
    const shown = cited.filter(isCompanys);
    const source_id = (shown[0] ?? cited[0])?.source_id ?? null;
    const quotes = cited.filter((line) => line.source_id === source_id).map(({ quote }) => quote);
    return [
      {
        text: draft.submitted.slice(...span),
        span,
        status: isSupported ? "supported" : ruling.is === "contradicted" ? "contradicted" : "unsupported",
        source_id,
        quote: cut(quotes.slice(0, MOST_CITATIONS).map(cut).join(" … ")) || null,
      },
    ];
  });
}
