import { memoized } from "../../shared/basics/memoized.ts";
import { resultOf } from "../../shared/domain/failure.ts";
import { isBlockedByProof } from "../../shared/domain/issue.ts";
import type { GroundingOutput } from "../../shared/domain/stage-outputs.ts";
import type { Claim } from "../../shared/domain/verdict.ts";
import type { Config } from "../../shared/policy/config.ts";
import { toSubmitted } from "../../shared/reading/text/plain.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { besideAttaching } from "../../shared/reading/ticket/attachments.ts";
import { type Draft, draftOf, issuesOf } from "../../shared/reading/ticket/draft.ts";
import { isSmallGoodwill } from "../../shared/reading/ticket/goodwill.ts";
import { quoteCutter } from "../../shared/reading/ticket/quote-cutter.ts";
import { ticketOf, todayOf } from "../../shared/reading/ticket/ticket.ts";
import { isInAnotherLanguage } from "../../shared/reading/ticket/unknown-labels.ts";
import type { Compute, Stage, StageInput, TextWork } from "../../shared/runtime/stage.ts";
import { statementsOf } from "./claims.ts";
import { type Evidence, evidenceOf } from "./evidence.ts";
import type { Grounds } from "./facts.ts";
import { issuesFor } from "./issues.ts";
import { type Judgement, judgeByLikelihood, judgeExactly, judgeTranslation } from "./judgement.ts";
import type { Entailment, LocalModel, Pair } from "./local-model.ts";
import { readStatements } from "./reading.ts";
import { pairFor } from "./windows.ts";

export interface GroundingPorts {
  localModel: LocalModel | undefined;
  compute: Compute;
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

type Input = Pick<StageInput<"grounding">, "check" | "context">;

const examined = memoized(({ check: { request, received_at }, context }: Input, config: Config) => {
  const profile = config.profile(request.profile);
  const draft = draftOf(request.draft_reply, context);
  const ticket = ticketOf(request, resultOf(context)?.loaded);
  const needsSource = (sentence: Sentence): boolean => !isSmallGoodwill(sentence, profile.goodwill_limit);
  // When the request lists the attachments, a rule compares the draft with that list.
  const toGround = (some: Sentence[]): Sentence[] =>
    some.filter(needsSource).map((sentence) => (request.attachments ? besideAttaching(sentence) : sentence));
  const [own, sentences] = [toGround(draft.own), toGround(draft.sentences)];
  const allowed = [...profile.allow.links, ...profile.allow.contacts];
  const exact = examine(
    { draft: { ...draft, own, sentences }, ticket, allowed, today: todayOf(ticket, received_at) },
    resultOf(context)?.risk.topic !== "low_risk",
  );
  const open = exact.evidence.passages.length > 0 ? exact.judgements.filter(({ isSettled }) => !isSettled) : [];
  return { profile, draft, ticket, exact, open };
});

/** The claims that the exact checks leave open, each with its passages, as the local model reads them. */
export const claimsToRead: TextWork<Input, Pair[]> = (input, { config }) => {
  const { open, exact } = examined(input, config);
  return open.map(({ reading }) => pairFor(reading, exact.evidence));
};

function claimOf(
  { reading, status, source_id, quote }: Judgement,
  draft: Draft,
  cut: (quote: string) => string,
): Claim {
  const span = toSubmitted(draft.plain, reading.statement.sentence.span);
  return { text: draft.submitted.slice(...span), span, status, source_id, quote: quote && cut(quote) };
}

const round = (share: number): number => Math.round(share * 10_000) / 10_000;

/** `read` is the local model's reading of each open claim. */
export const ground: TextWork<{ input: Input; read?: Entailment[] }, GroundingOutput> = (
  { input, read },
  { config },
) => {
  const { profile, draft, ticket, exact, open } = examined(input, config);
  const entailments = read && new Map(open.map((judgement, i) => [judgement, read[i] as Entailment]));
  const isTranslated = !entailments && isInAnotherLanguage(draft, ticket);
  const { judgements, risk } = isTranslated
    ? judgeTranslation(exact.judgements)
    : judgeByLikelihood(exact.judgements, entailments);
  const cut = quoteCutter(ticket, judgements.length);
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
    claims: judgements.map((judgement) => claimOf(judgement, draft, cut)),
    derived: judgements.flatMap(({ reading: { facts, statement } }) =>
      facts.filter(({ isDerived }) => isDerived).map(({ span }) => statement.sentence.span[0] + span[0]),
    ),
  };
};

/** A cascade, cheapest first: exact checks, then word overlap, with the local model if there is one. */
export const grounding: Stage<"grounding", GroundingPorts> = async (input, { localModel, compute, signal }) => {
  if (!localModel || !input.rules.ok || isBlockedByProof(input.rules.value.issues)) return compute(ground, { input });
  const pairs = await compute(claimsToRead, input);
  return compute(ground, { input, read: pairs.length > 0 ? await localModel(pairs, signal) : [] });
};
