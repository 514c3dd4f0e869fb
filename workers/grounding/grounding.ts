import { resultOf } from "../../shared/domain/failure.ts";
import { isBlockedByProof } from "../../shared/domain/issue.ts";
import type { Claim } from "../../shared/domain/verdict.ts";
import { toSubmitted } from "../../shared/reading/text/plain.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { type Draft, draftOf, issuesOf } from "../../shared/reading/ticket/draft.ts";
import { isSmallGoodwill } from "../../shared/reading/ticket/goodwill.ts";
import { ticketOf, todayOf } from "../../shared/reading/ticket/ticket.ts";
import { isInAnotherLanguage } from "../../shared/reading/ticket/unknown-labels.ts";
import type { Stage } from "../../shared/runtime/stage.ts";
import { statementsOf } from "./claims.ts";
import { type Evidence, evidenceOf } from "./evidence.ts";
import type { Grounds } from "./facts.ts";
import { issuesFor } from "./issues.ts";
import { type Judgement, judgeByLikelihood, judgeExactly, judgeTranslation } from "./judgement.ts";
import type { Entailment, LocalModel } from "./local-model.ts";
import { readStatements } from "./reading.ts";
import { pairFor } from "./windows.ts";

export interface GroundingPorts {
  localModel: LocalModel | undefined;
}

/** The draft's claims as the exact checks leave them. */
export function examine(
  given: Omit<Grounds, "evidence">,
  isRisky: boolean,
): { judgements: Judgement[]; evidence: Evidence } {
  const evidence = evidenceOf(given.ticket, given.allowed);
  const statements = statementsOf(
    given.draft.sentences.filter(({ region }) => region !== "quoted" && region !== "hidden"),
    isRisky || evidence.hasProse,
  );
  return { evidence, judgements: readStatements(statements, { ...given, evidence }).map(judgeExactly) };
}

async function entail(
  judgements: Judgement[],
  evidence: Evidence,
  localModel: LocalModel,
  signal: AbortSignal,
): Promise<Map<Judgement, Entailment>> {
  const open = evidence.passages.length > 0 ? judgements.filter(({ isSettled }) => !isSettled) : [];
  const results =
    open.length > 0
      ? await localModel(
          open.map(({ reading }) => pairFor(reading, evidence)),
          signal,
        )
      : [];
  return new Map(open.map((judgement, i) => [judgement, results[i] as Entailment]));
}

function claimOf({ reading, status, source_id, quote }: Judgement, draft: Draft): Claim {
  const span = toSubmitted(draft.plain, reading.statement.sentence.span);
  return { text: draft.submitted.slice(...span), span, status, source_id, quote };
}

const round = (share: number): number => Math.round(share * 10_000) / 10_000;

/** A cascade, cheapest first: exact checks, then word overlap, with the local model if there is one. */
export const grounding: Stage<"grounding", GroundingPorts> = async (
  { check: { request, received_at }, context, rules },
  { config, localModel, signal },
) => {
  const profile = config.profile(request.profile);
  const draft = draftOf(request.draft_reply, context);
  const ticket = ticketOf(request, resultOf(context)?.loaded);
  const needsSource = (sentence: Sentence): boolean => !isSmallGoodwill(sentence, profile.goodwill_limit);
  const [own, sentences] = [draft.own.filter(needsSource), draft.sentences.filter(needsSource)];
  const allowed = [...profile.allow.links, ...profile.allow.contacts];
  const exact = examine(
    { draft: { ...draft, own, sentences }, ticket, allowed, today: todayOf(ticket, received_at) },
    resultOf(context)?.risk.topic !== "low_risk",
  );
  const isWorthModel = localModel && rules.ok && !isBlockedByProof(rules.value.issues);
  const entailments = isWorthModel ? await entail(exact.judgements, exact.evidence, localModel, signal) : undefined;
  const isTranslated = !entailments && isInAnotherLanguage(draft, ticket);
  const { judgements, risk } = isTranslated
    ? judgeTranslation(exact.judgements)
    : judgeByLikelihood(exact.judgements, entailments);
  return {
    issues: issuesOf(
      judgements.flatMap((judgement) => issuesFor(judgement, draft)),
      "grounding",
      draft,
      profile,
    ),
    risk: round(risk),
    source_coverage:
      judgements.length > 0
        ? round(judgements.filter(({ status }) => status === "supported").length / judgements.length)
        : null,
    is_translated: isTranslated && judgements.length > 0,
    claims: judgements.map((judgement) => claimOf(judgement, draft)),
    derived: judgements.flatMap(({ reading: { facts, statement } }) =>
      facts.filter(({ isDerived }) => isDerived).map(({ span }) => statement.sentence.span[0] + span[0]),
    ),
  };
};
