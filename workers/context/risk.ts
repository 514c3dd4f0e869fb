import { memoized } from "../../shared/basics/memoized.ts";
import type { Profile } from "../../shared/domain/profile.ts";
import type { Risk } from "../../shared/domain/stage-outputs.ts";
import { highestTier, Team, type Tier, type Topic } from "../../shared/domain/verdict.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { ownSentences, readSentences } from "../../shared/reading/text/sentences.ts";
import { stemOf } from "../../shared/reading/text/tokens.ts";
import { literalList, packPhrases, type WordList } from "../../shared/reading/text/word-list.ts";
import { stateOf } from "../../shared/reading/ticket/resolution.ts";
import { customerTexts, messageSentences, type Ticket } from "../../shared/reading/ticket/ticket.ts";
import { findEscalation } from "./escalation.ts";
import { isAtStake } from "./stakes.ts";

const TOPICS: Record<Team, WordList> = {
  legal: packPhrases("risk.legal"),
  security: packPhrases("risk.security"),
  billing: packPhrases("risk.billing"),
  technical: packPhrases("risk.technical"),
};

/** An operator's topic word stands for every form with its stem. */
const ownTopics = memoized((profile: Profile): Map<Team, WordList> => {
  const formsOf = (word: string): { words: Set<string>; prefixes: string[] } => ({
    words: new Set([word]),
    prefixes: stemOf(word).length >= 4 ? [stemOf(word)] : [],
  });
  return new Map(Team.options.map((team) => [team, literalList(profile.topic_words[team] ?? [], formsOf)]));
});

/** The customer's words count double, since a draft may wander. A tie goes to the riskier topic. */
function topicOf(customer: Sentence[], draft: Sentence[], profile: Profile): Topic {
  const scored = (Object.keys(TOPICS) as Team[]).map((topic) => {
    const count = (sentences: Sentence[]): number =>
      sentences.reduce(
        (sum, s) => sum + TOPICS[topic].all(s).length + (ownTopics(profile).get(topic)?.all(s).length ?? 0),
        0,
      );
    return { topic, score: 2 * count(customer) + Math.min(count(draft), 2) };
  });
  const best = scored.reduce((a, b) => (b.score > a.score ? b : a));
  return best.score > 0 ? best.topic : "low_risk";
}

const HARMLESS_ACTIONS = new Set(["close_ticket", "add_note", "add_tag", "send_reply", "send_without_review"]);

/** The tier that one of the operator's own topic words gives. */
function tierOfTopic(topic: Team, isProblem: boolean, changesSomething: boolean): Tier {
  return topic === "legal" || (topic !== "technical" && (isProblem || changesSomething)) ? "high" : "medium";
}

export function classifyRisk(ticket: Ticket, draft: Sentence[], actions: readonly string[], profile: Profile): Risk {
  const customer = customerTexts(ticket).flatMap((text) => ownSentences(readSentences(text)));
  const message = messageSentences(ticket);
  const state = stateOf(message);
  const changesSomething = actions.some((action) => !HARMLESS_ACTIONS.has(action));
  const floor = highestTier(
    changesSomething ? "medium" : "low",
    ...Team.options
      .filter((team) => [...customer, ...draft].some((s) => ownTopics(profile).get(team)?.has(s)))
      .map((team) => tierOfTopic(team, state === "problem", changesSomething)),
  );
  const escalation = findEscalation(ticket, message, state === "solved" ? [] : customer, draft);
  if (escalation) return { topic: escalation.team, tier: "high", escalation, floor };
  const topic = topicOf(customer, draft, profile);
  const byStakes = isAtStake(ticket, customer, draft)
    ? state === "problem" || changesSomething || topic === "legal"
      ? "high"
      : "medium"
    : "low";
  return { topic, tier: highestTier(byStakes, floor), escalation, floor };
}
