import { messageOf } from "../../../shared/messages/catalog.ts";
import { contentRoots } from "../../../shared/reading/text/grammar.ts";
import type { Sentence } from "../../../shared/reading/text/sentence.ts";
import { readSentences } from "../../../shared/reading/text/sentences.ts";
import { isCommitment, isInstruction } from "../../../shared/reading/text/steps.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { stateOf } from "../../../shared/reading/ticket/resolution.ts";
import { messageSentences, type Ticket } from "../../../shared/reading/ticket/ticket.ts";
import { defineRule } from "../rule.ts";

/** Sounds like a step and moves nothing, unless a source gives it as the step. */
const BRUSH_OFF = packPhrases("missing_next_step.brush_off");
const REGRET = packPhrases("missing_next_step.regret");
const BY_WHEN = packPhrases("missing_next_step.by_when");

const DONE = packPhrases("missing_next_step.done");

function sourceRoots(ticket: Ticket): Set<string> {
  return new Set(
    ticket.sources.flatMap(({ text }) => readSentences(text).flatMap(({ tokens }) => contentRoots(tokens))),
  );
}

function restsOn(sentence: Sentence, known: Set<string>, words: number): boolean {
  const roots = contentRoots(sentence.tokens);
  const shared = roots.filter((root) => known.has(root)).length;
  return shared >= words && shared >= roots.length * 0.4;
}

export const missingNextStep = defineRule({
  code: "missing_next_step",
  basis: "suspicion",
  why: 'Flags a reply to an open problem that gives the customer no step, asks nothing, and says of nothing that it was or will be done. "Try later" is no step unless a source gives it. High for a payment under `must_include_next_step_for_payment_issues`.',
  message: messageOf("missing_next_step.message"),
  fix: messageOf("missing_next_step.fix"),
  find({ draft, ticket, flags, risk }) {
    const message = messageSentences(ticket);
    const state = stateOf(message);
    const onlyRegrets =
      state === "neutral" &&
      draft.body.some((sentence) => REGRET.has(sentence)) &&
      !message.some(({ isQuestion }) => isQuestion);
    if ((state !== "problem" && !onlyRegrets) || draft.language === "other") return [];
    const moves = draft.body.filter(
      (sentence) => sentence.isQuestion || isInstruction(sentence) || isCommitment(sentence) || DONE.has(sentence),
    );
    const brushOffs = moves.filter((sentence) => BRUSH_OFF.has(sentence) && !BY_WHEN.has(sentence));
    if (moves.length > brushOffs.length || draft.own.length > draft.body.length) return [];
    const known = sourceRoots(ticket);
    if (brushOffs.some((sentence) => restsOn(sentence, known, 2))) return [];
    const isPayment = flags.has("must_include_next_step_for_payment_issues") && risk?.topic === "billing";
    // A fact or an explanation from the sources answers a customer who asked for one.
    if (
      (state === "neutral" || message.some((sentence) => sentence.isQuestion || isInstruction(sentence))) &&
      draft.body.some((sentence) => /\d/.test(sentence.text) || (!isPayment && restsOn(sentence, known, 2)))
    )
      return [];
    return [{ span: brushOffs.at(-1)?.span, severity: isPayment ? "high" : undefined }];
  },
});
