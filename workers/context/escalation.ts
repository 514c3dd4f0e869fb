import type { Risk } from "../../shared/domain/stage-outputs.ts";
import { withWords } from "../../shared/reading/languages/packs.ts";
import { around, clauseOf, isNegated, partOf } from "../../shared/reading/text/grammar.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { type Match, packPhrases } from "../../shared/reading/text/word-list.ts";
import { contextFields } from "../../shared/reading/ticket/records.ts";
import type { Ticket } from "../../shared/reading/ticket/ticket.ts";
import { HANDED_TO, TOLD_IN_PARTS, TRIGGERS, type Trigger } from "./triggers.ts";

const SUPPOSING = packPhrases("escalation.supposing");

const DISCLAIMING = packPhrases("escalation.disclaiming");

const ASKS_IN_GENERAL = packPhrases("escalation.asks_in_general");

function isRaised({ isThreat }: Trigger, whole: Sentence, found: Match): boolean {
  const { sentence, match } = around(whole, found);
  const lead = partOf(sentence, 0, match.from);
  if (isThreat) return !DISCLAIMING.has(clauseOf(sentence, match)) && !ASKS_IN_GENERAL.has(sentence);
  // The trigger's own words may be negative ("was not me"), so only what leads up to them can deny it.
  const opening = { ...match, to: match.from + 1 };
  return !SUPPOSING.has(lead) && !isNegated(partOf(sentence, 0, opening.to), opening);
}

const DISPUTED = /^(?:disputed|chargeback|charged back)/i;

/** The plainest trigger in the ticket. Among equals the order is legal, security, billing, technical. */
export function findEscalation(
  ticket: Ticket,
  message: Sentence[],
  earlier: Sentence[],
  draft: Sentence[],
): Risk["escalation"] {
  const sentences = [...new Set([...message, ...earlier])];
  const raised = TRIGGERS.find((trigger) =>
    sentences.some((s) => trigger.words.all(s).some((match) => isRaised(trigger, s, match))),
  );
  if (raised) return { team: raised.team, trigger: raised.trigger };
  const stated = message.filter((sentence) => !SUPPOSING.has(sentence));
  const told = TOLD_IN_PARTS.find(({ parts }) => parts.every((part) => stated.some((sentence) => part.has(sentence))));
  if (told) return { team: told.team, trigger: told.trigger };
  const handed = HANDED_TO.find(([, , words]) =>
    draft.some((sentence) => words.has(sentence) && !SUPPOSING.has(sentence)),
  );
  if (handed) return { trigger: handed[0], team: handed[1] };
  const isDisputed = contextFields(ticket).some(
    ({ name, value }) =>
      (/status|state/.test(name) && DISPUTED.test(String(value))) ||
      (/chargeback/.test(name) && withWords(/^<escalation.true>$/i).test(String(value))),
  );
  return isDisputed ? { team: "billing", trigger: "chargeback" } : null;
}
