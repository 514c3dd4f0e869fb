import { overlaps, type Span } from "../../shared/basics/span.ts";
import { resultOf } from "../../shared/domain/failure.ts";
import type { Issue } from "../../shared/domain/issue.ts";
import type { Profile } from "../../shared/domain/profile.ts";
import { findInData, type Known } from "../../shared/reading/sensitive/find.ts";
import { type Masker, maskerOf } from "../../shared/reading/sensitive/mask.ts";
import { toSubmitted } from "../../shared/reading/text/plain.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { type Draft, MOST_OF_ONE_CODE } from "../../shared/reading/ticket/draft.ts";
import { type Ticket, ticketOf, todayOf } from "../../shared/reading/ticket/ticket.ts";
import type { StageInput } from "../../shared/runtime/stage.ts";
import { evidenceOf, type Line } from "./evidence.ts";
import type { OwnQuestion } from "./rubric.ts";

/** Something that the model must answer for this ticket: a question of the team's, or whether a suspicion is false. */
export type Question = { id: string; text: string } & ({ own: OwnQuestion } | { suspicion: Issue });

/** All that is put before the model for one check, with what code needs to read the answer. */
export interface CaseFile {
  draft: Draft;
  ticket: Ticket;
  profile: Profile;
  /** As YYYY-MM-DD. */
  today: string;
  /** Numbered from 1. The evidence's numbers go on from there, so a number names one thing. */
  sentences: Sentence[];
  /** Where each sentence stands in the draft as submitted. */
  spans: Span[];
  evidence: Line[];
  /** The suspicions that the ruling on their sentence answers, each with that sentence's number. */
  unproven: { n: number; suspicion: Issue }[];
  questions: Question[];
  known: Known;
  masker: Masker;
}

/** These say that a sentence lacks evidence. Any other suspicion is put to the model as a question. */
const LACKS_EVIDENCE = [
  "unsupported_claim",
  "contradicted_claim",
  "unsupported_refund_promise",
  "missing_status_check",
  "unconfirmed_action",
];

/** A low suspicion holds nothing, so it is not worth an answer. */
function worthAsking(found: Issue[]): Issue[] {
  const count = (code: string): number => found.filter((issue) => issue.code === code).length;
  return found.filter(
    ({ basis, severity, code }) => basis === "suspicion" && severity !== "low" && count(code) < MOST_OF_ONE_CODE,
  );
}

/** `found` is what the rules and grounding found. */
export function caseFileOf(
  { check, context }: StageInput<"scorer">,
  draft: Draft,
  profile: Profile,
  found: Issue[],
  own: OwnQuestion[],
): CaseFile {
  const { request } = check;
  const loaded = resultOf(context)?.loaded;
  const ticket = ticketOf(request, loaded);
  const known = findInData([request, loaded, profile.allow.contacts], profile.allow.values);
  const masker = maskerOf(known);
  const sentences = draft.sentences.filter(({ region }) => region !== "quoted");
  const spans = sentences.map(({ span }) => toSubmitted(draft.plain, span));
  const suspicions = worthAsking(found).map((suspicion) => ({
    suspicion,
    n: spans.findIndex((span) => suspicion.span && overlaps(span, suspicion.span)) + 1,
  }));
  const unproven = suspicions.filter(({ n, suspicion }) => n > 0 && LACKS_EVIDENCE.includes(suspicion.code));
  const asked = suspicions
    .filter(({ suspicion }) => !LACKS_EVIDENCE.includes(suspicion.code))
    .map(({ n, suspicion }) => ({
      suspicion,
      text: `A word check says${n > 0 ? ` of sentence ${n}` : ""}: "${suspicion.message}" Is the draft fine in this respect?`,
    }));
  const questions = [...own.map((question) => ({ own: question, text: question.question })), ...asked];
  return {
    draft,
    ticket,
    profile,
    today: todayOf(ticket, check.received_at),
    sentences,
    spans,
    evidence: evidenceOf(ticket, request.actions ?? [], profile, masker, sentences.length + 1),
    unproven,
    questions: questions.map((question, i) => ({ ...question, id: `q${i + 1}` })),
    known,
    masker,
  };
}

/** The evidence with these numbers. The number of a draft's own sentence proves nothing, and is passed over. */
export const linesAt = ({ evidence, sentences }: CaseFile, numbers: readonly number[]): Line[] =>
  [...new Set(numbers)].flatMap((number) => evidence[number - sentences.length - 1] ?? []);
