import { overlaps } from "../../shared/basics/span.ts";
import { type Citation, type Cleared, gradeOf, type Issue } from "../../shared/domain/issue.ts";
import type { Risk } from "../../shared/domain/stage-outputs.ts";
import type { Message } from "../../shared/messages/catalog.ts";
import { messageOf, textOf } from "../../shared/messages/catalog.ts";
import { matcherFor } from "../../shared/reading/sensitive/identity.ts";
import { rootsIn } from "../../shared/reading/text/grammar.ts";
import { actionsOf } from "../../shared/reading/ticket/actions.ts";
import { wrongNameIn } from "../../shared/reading/ticket/addressee.ts";
import { issuesOf, voiceOf } from "../../shared/reading/ticket/draft.ts";
import { type Offer, offerIn, speaksOf } from "../../shared/reading/ticket/offers.ts";
import { isAboutCustomer, isCaseRecord } from "../../shared/reading/ticket/old-tickets.ts";
import { quoteCutter } from "../../shared/reading/ticket/quote-cutter.ts";
import { SOMEONE_ELSES_FIELD } from "../../shared/reading/ticket/records.ts";
import type { Answer } from "./answer.ts";
import { type CaseFile, linesAt } from "./case-file.ts";
import { isCompanys, type Line, MOST_CITATIONS } from "./evidence.ts";
import type { Verified } from "./sentences.ts";

/** When one of these is wrongly cleared, the harm cannot be undone, and code has no way to verify the model's word. */
const GRAVE = ["pii_to_third_party", "internal_data_leak", "pii_leak"];

function isOpenToCustomer({ kind, source, record }: Line, { ticket }: CaseFile): boolean {
  if (kind === "note" || source?.internal || source?.deprecated) return false;
  if (record) return !record.fields.some(({ name }) => SOMEONE_ELSES_FIELD.test(`${record.name} ${name}`));
  return !source || !isCaseRecord(source) || isAboutCustomer(source, ticket);
}

/** A note or an action may allow any offer. Anything else must speak of this kind of offer. */
function mayAuthorise(line: Line, offer: Offer | undefined, { ticket }: CaseFile): boolean {
  const isAction = actionsOf(ticket).some(({ record, progress }) => record === line.record && progress !== "failed");
  if (isAction || line.kind === "note" || line.kind === "planned" || line.source?.internal) return true;
  return isCompanys(line) && speaksOf(offer, line.quote);
}

/** How a suspicion stands when the model says that it is false: verified or cheap, `grave`, or not to be cleared. */
function clearanceOf(
  { code, severity, span, evidence = "" }: Issue,
  cited: Line[],
  file: CaseFile,
): "plain" | "grave" | undefined {
  const kind = code === "pii_leak" ? file.known.values.get(evidence) : undefined;
  if (kind && kind !== "name") {
    const holds = matcherFor({ kind, value: evidence });
    return cited.some((line) => isOpenToCustomer(line, file) && holds(line.quote)) ? "plain" : undefined;
  }
  if (code === "wrong_addressee") return wrongNameIn(file.draft.body, file.ticket)?.mayBeTheirs ? "plain" : undefined;
  if (code === "unauthorised_offer") {
    const sentence = file.sentences[file.spans.findIndex((each) => span && overlaps(each, span))];
    const kind = sentence && offerIn(sentence);
    return cited.some((line) => mayAuthorise(line, kind, file)) ? "plain" : undefined;
  }
  if (code === "destructive_command") {
    const documented = cited.filter(({ kind }) => kind === "source").map(({ quote }) => quote);
    const roots = new Set(rootsIn(documented.join("\n")));
    return rootsIn(evidence).every((root) => roots.has(root)) ? "plain" : undefined;
  }
  return GRAVE.includes(code) || severity === "critical" ? "grave" : "plain";
}

const REASONS = {
  no_claim: messageOf("cleared.no_claim"),
  supported: messageOf("cleared.by_evidence"),
  no_specialist: messageOf("cleared.by_reading"),
};

/** The suspicions that the answer clears. */
export function clearedBy(
  answer: Answer,
  verified: Verified[],
  escalation: Risk["escalation"],
  file: CaseFile,
): Cleared[] {
  const { draft, profile, masker } = file;
  const reasonOf = (reason_wording: Message): Pick<Cleared, "reason" | "reason_wording"> => ({
    reason: textOf(reason_wording, voiceOf(profile, draft.language)),
    reason_wording,
  });
  const cut = quoteCutter(file.ticket, file.unproven.length + file.questions.length);
  const citationsOf = (cited: Line[]): Citation[] =>
    cited.slice(0, MOST_CITATIONS).map(({ source_id, quote }) => ({ source_id, quote: cut(quote) }));
  const bySentence = verified
    .filter(({ standing, issues }) => standing !== "none" && issues.length === 0)
    .flatMap(({ suspicions, ruling, cited }) =>
      suspicions.map((suspicion) => ({
        ...suspicion,
        ...reasonOf(ruling.is === "no_claim" ? REASONS.no_claim : REASONS.supported),
        citations: citationsOf(cited),
        is_grave: false,
      })),
    );
  const byQuestion = file.questions.flatMap((question): Cleared[] => {
    const reply = answer.answers.find(({ id }) => id === question.id);
    if (!("suspicion" in question) || reply?.answer !== "pass") return [];
    const cited = linesAt(file, reply.by);
    const clearance = clearanceOf(question.suspicion, cited, file);
    const reason = masker.restore(reply.reason);
    return clearance
      ? [{ ...question.suspicion, reason, citations: citationsOf(cited), is_grave: clearance === "grave" }]
      : [];
  });
  const byKeyword = escalation && answer.specialist === "none" ? [escalationIssue(escalation.trigger, file)] : [];
  return [
    ...bySentence,
    ...byQuestion,
    ...byKeyword
      .flat()
      .map((issue) => ({ ...issue, ...reasonOf(REASONS.no_specialist), citations: [], is_grave: true })),
  ];
}

const escalationIssue = (trigger: string, { draft, profile }: CaseFile): Issue[] =>
  issuesOf(
    [
      {
        ...gradeOf("needs_specialist"),
        basis: "suspicion",
        message: messageOf("needs_specialist.message", { trigger }),
        fix: messageOf("needs_specialist.fix"),
      },
    ],
    "rules",
    draft,
    profile,
  );
