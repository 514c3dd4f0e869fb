import { once } from "../../shared/basics/once.ts";
import type { Span } from "../../shared/basics/span.ts";
import { withWords } from "../../shared/reading/languages/packs.ts";
import { agrees, isTerm } from "../../shared/reading/text/agreement.ts";
import { weekdaysIn } from "../../shared/reading/text/calendar.ts";
import { follows, impliedIn, isShownSum, type Operands, usableOf } from "../../shared/reading/text/derivation.ts";
import { isStopWord } from "../../shared/reading/text/grammar.ts";
import { isAllowed, type Literal, squeeze } from "../../shared/reading/text/literals.ts";
import { type Quantity, quantitiesIn } from "../../shared/reading/text/quantities.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { rootOf } from "../../shared/reading/text/tokens.ts";
import type { Draft } from "../../shared/reading/ticket/draft.ts";
import { CONTEXT_ID } from "../../shared/reading/ticket/records.ts";
import { rowThatDiffers } from "../../shared/reading/ticket/table-rows.ts";
import type { Ticket } from "../../shared/reading/ticket/ticket.ts";
import { customerTexts } from "../../shared/reading/ticket/ticket.ts";
import { unknownLabels } from "../../shared/reading/ticket/unknown-labels.ts";
import type { Statement } from "./claims.ts";
import type { Evidence, Passage, Ranked } from "./evidence.ts";

/** A draft, and all that it is held against. */
export interface Grounds {
  draft: Draft;
  ticket: Ticket;
  evidence: Evidence;
  /** The policy's own links and contacts. */
  allowed: readonly string[];
  /** As YYYY-MM-DD. */
  today: string;
}

/** What became of one number, date, link, command, id or label. */
export interface FactCheck {
  /** Into the sentence's text. */
  span: Span;
  /** False for a plain number or an id, which is less often a limit, a price or a deadline. */
  isWeighty: boolean;
  status: "supported" | "unsupported" | "contradicted";
  /** What holds the fact, or says otherwise. */
  passage?: Pick<Passage, "source_id" | "quote"> & Partial<Passage>;
  /** True when it stands nowhere, and follows from figures that do. */
  isDerived?: boolean;
  /** True when a record holds it. */
  isOnRecord?: boolean;
  /** The deprecated source, when no other holds the fact. */
  onlyDeprecated?: string;
}

const MOST_SHOWN = 24;
const MOST_IN_DRAFT = 200;

/** Two quantities speak of the same thing when they have one unit, or count the same noun. */
const isRival = (claimed: Quantity, known: Quantity): boolean =>
  claimed.unit === known.unit &&
  (claimed.unit !== "" ||
    (claimed.noun !== undefined && known.noun !== undefined && rootOf(claimed.noun) === rootOf(known.noun)));

function checkQuantity(
  claimed: Quantity,
  ranked: Ranked[],
  grounds: Grounds,
  { shown, beside, weekdays }: Pick<Operands, "shown" | "beside" | "weekdays">,
): FactCheck {
  const { evidence, draft, ticket, today } = grounds;
  const base = {
    span: claimed.span,
    isWeighty: claimed.unit !== "" || (claimed.noun !== undefined && !isStopWord(claimed.noun)),
  };
  const holders = evidence.holders(claimed);
  const close = ranked.map(({ passage }) => passage);
  const holder =
    close.find((passage) => !passage.deprecated && holders.includes(passage)) ??
    holders.find(({ deprecated }) => !deprecated);
  const operands = once(
    (): Operands => ({
      shown: shown.filter((other) => !agrees(other, claimed)),
      beside: beside.filter((other) => !agrees(other, claimed)),
      nearby: usableOf([
        ...close.slice(0, 3).flatMap((passage) => passage.quantities()),
        ...evidence.operands().recorded,
        ...close.flatMap((passage) => [
          ...impliedIn(passage.sentence),
          ...passage.quantities().filter(({ unit }) => unit === "duration"),
        ]),
        ...evidence.operands().said,
      ]),
      published: evidence.operands().published,
      weekdays,
      today,
    }),
  );
  const row = holder && rowThatDiffers(claimed, draft.own, ticket);
  if (row && !isShownSum(claimed, operands())) return { ...base, status: "contradicted", passage: row };
  // The figure stands only in a passage about something else, and the passage that the sentence retells gives another.
  const [best] = ranked;
  const isBorrowed =
    holder &&
    !holder.isData &&
    isTerm(claimed) &&
    best &&
    !best.passage.isData &&
    best.shared >= 2 &&
    (ranked.find(({ passage }) => passage === holder)?.shared ?? 0) <= best.shared - 2 &&
    best.passage.quantities().some((known) => isRival(claimed, known)) &&
    !best.passage.quantities().some((known) => shown.some((other) => agrees(other, known)));
  if (
    isBorrowed &&
    !holders.some(({ isData }) => isData) &&
    !isShownSum(claimed, operands()) &&
    !evidence.isEcho(claimed)
  )
    return { ...base, status: "contradicted", passage: best.passage };
  if (holder) return { ...base, status: "supported", passage: holder, isOnRecord: holder.isData };
  const [outdated] = holders;
  if (outdated) return { ...base, status: "supported", passage: outdated, onlyDeprecated: outdated.source_id };

  // Digits that a draft sets apart may be part of a longer code in the source.
  const digits = new RegExp(`(?<![\\d.])${claimed.value}(?!\\d)`);
  if (claimed.unit === "" && claimed.value >= 100 && evidence.texts().some(({ text }) => digits.test(text)))
    return { ...base, status: "supported" };

  if (isShownSum(claimed, operands())) return { ...base, status: "supported", isDerived: true };
  // A difference that the draft does not show could be any number, so a rival in the very passage outweighs it.
  const rival = ranked.find(
    ({ passage, shared }, i) =>
      (shared >= 2 || i === 0) &&
      passage.quantities().some((known) => isRival(claimed, known) && !shown.some((other) => agrees(other, known))),
  );
  const isRetold =
    rival !== undefined &&
    !rival.passage.isData &&
    rival === ranked[0] &&
    rival.shared >= 3 &&
    (claimed.unit === "duration" || rival.shared >= rival.passage.roots.size * 0.6);
  if (!isRetold && follows(claimed, operands())) return { ...base, status: "supported", isDerived: true };
  if (!isRetold && evidence.isEcho(claimed)) return { ...base, status: "supported" };
  const against =
    rival?.passage ??
    close
      .filter(
        (passage) =>
          passage.isData && claimed.unit !== "" && passage.quantities().some((known) => isRival(claimed, known)),
      )
      .sort((a, b) => a.index - b.index)[0];
  return against ? { ...base, status: "contradicted", passage: against } : { ...base, status: "unsupported" };
}

function checkLiteral(literal: Literal, evidence: Evidence, allowed: readonly string[]): FactCheck {
  const { kind, span, parts } = literal;
  const base = { span, isWeighty: kind !== "id" };
  if (isAllowed(literal, allowed)) return { ...base, status: "supported" };
  const holders = parts.map((part) => evidence.texts().filter(({ text }) => text.includes(part)));
  if (holders.some((found) => found.length === 0)) return { ...base, status: "unsupported" };
  return {
    ...base,
    status: "supported",
    isOnRecord: holders.every((found) => found.some(({ source_id }) => source_id === CONTEXT_ID)),
    onlyDeprecated: holders.find((found) => found.every(({ deprecated }) => deprecated))?.[0]?.source_id ?? undefined,
  };
}

/** "A six-digit code" and "2-step sign-in" name a kind of thing, which is wrong only where a source names another. */
const NAMES_A_KIND = withWords(/^<facts.names_a_kind>$/);

const LARGEST_COUNT = 12;

/** A figure of the draft, and where it stands in the plain text. */
interface Placed {
  figure: Quantity;
  at: number;
}

/** The figures of the draft from which another may follow: those that stand in the ticket, and small counts in words. */
function shownIn({ draft, evidence }: Grounds): Placed[] {
  const stands = ({ figure }: Placed): boolean =>
    (figure.isSpelled === true && figure.value <= LARGEST_COUNT) ||
    evidence.isEcho(figure) ||
    evidence.holders(figure).length > 0;
  const placed = (read: (sentence: Sentence) => Quantity[]): Placed[] =>
    draft.own
      .flatMap((sentence) => read(sentence).map((figure) => ({ figure, at: sentence.span[0] + figure.span[0] })))
      .slice(0, MOST_IN_DRAFT);
  return [...placed(impliedIn), ...placed(({ text }) => quantitiesIn(text)).filter(stands)];
}

/** Checks the facts of each statement exactly. `ranked` has the passages that fit each one. */
export function checkFacts(statements: Statement[], ranked: Ranked[][], grounds: Grounds): FactCheck[][] {
  const { draft, ticket, evidence } = grounds;
  const allowed = grounds.allowed.map(squeeze);
  const shown = shownIn(grounds);
  const named = once(
    () => new Set([...evidence.passages.map(({ quote }) => quote), ...customerTexts(ticket)].flatMap(weekdaysIn)),
  );
  const isNamed = (day: number): boolean => named().has(day);

  function checkFigure(quantity: Quantity, sentence: Sentence, close: Ranked[]): FactCheck {
    const at = sentence.span[0] + quantity.span[0];
    const nearest = shown.toSorted((a, b) => Math.abs(a.at - at) - Math.abs(b.at - at)).slice(0, MOST_SHOWN);
    const check = checkQuantity(quantity, close, grounds, {
      shown: nearest.map(({ figure }) => figure),
      beside: nearest
        .filter((each) => each.at >= sentence.span[0] && each.at < sentence.span[1])
        .map(({ figure }) => figure),
      weekdays: quantity.unit === "date" ? weekdaysIn(sentence.text).filter(isNamed) : [],
    });
    if (check.isDerived && shown.length < MOST_IN_DRAFT) shown.push({ figure: quantity, at });
    return check;
  }

  // A derived figure may feed a sum that stands before it, so what failed gets a second look.
  const firstLook = statements.map(({ sentence, quantities }, i) =>
    quantities.map((quantity) => checkFigure(quantity, sentence, ranked[i] ?? [])),
  );
  const hasDerived = firstLook.flat().some(({ isDerived }) => isDerived);
  return statements.map(({ sentence, quantities, literals }, i) => [
    ...quantities.flatMap((quantity, j) => {
      const first = firstLook[i]?.[j] as FactCheck;
      const check =
        hasDerived && first.status !== "supported" ? checkFigure(quantity, sentence, ranked[i] ?? []) : first;
      return check.status === "unsupported" && NAMES_A_KIND.test(quantity.noun ?? "") ? [] : [check];
    }),
    ...literals.map((literal) => checkLiteral(literal, evidence, allowed)),
    ...unknownLabels(sentence, draft, ticket).map(
      ({ span }): FactCheck => ({ span, isWeighty: false, status: "unsupported" }),
    ),
  ]);
}
