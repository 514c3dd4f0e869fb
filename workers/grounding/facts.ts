import { agrees, DAY, isMoment, near } from "../../shared/text/agreement.ts";
import { isStopWord, rootOf } from "../../shared/text/grammar.ts";
import { isAllowed, type Literal } from "../../shared/text/literals.ts";
import type { Quantity } from "../../shared/text/quantities.ts";
import type { Span } from "../../shared/text/span.ts";
import { CONTEXT_ID } from "../../shared/ticket/records.ts";
import { DAY_MS } from "../../shared/time.ts";
import type { Statement } from "./claims.ts";
import type { Evidence, Passage, Ranked } from "./evidence.ts";

/** What became of one number, date, link, command or id. */
export interface FactCheck {
  /** Into the sentence's text. */
  span: Span;
  /** False for a plain number or an id, which is less often a limit, a price or a deadline. */
  isWeighty: boolean;
  status: "supported" | "unsupported" | "contradicted";
  /** What holds the fact, or says otherwise. */
  passage?: Passage;
  /** True when a record holds it. */
  isOnRecord?: boolean;
  /** The deprecated source, when no other holds the fact. */
  onlyDeprecated?: string;
}

const MOST_OPERANDS = 24;

const dayNumber = ({ value, year = 2027 }: Quantity): number =>
  Date.UTC(year, Math.floor(value / 100) - 1, value % 100) / DAY_MS;

/** True when the claimed amount is a sum, difference, product or percentage of known ones, or a known date moved by a known span. */
function follows(claimed: Quantity, known: Quantity[]): boolean {
  const of = (...units: string[]): Quantity[] =>
    known.filter(({ unit }) => units.includes(unit)).slice(0, MOST_OPERANDS);
  if (isMoment(claimed)) {
    const gap = (from: Quantity): number =>
      claimed.unit === "date"
        ? (dayNumber({ ...claimed, year: from.year }) - dayNumber(from)) * DAY
        : claimed.value - from.value;
    return of(claimed.unit).some((from) => of("duration").some(({ value }) => near(Math.abs(gap(from)), value)));
  }
  const isResult = (value: number): boolean => near(value, claimed.value);
  if (
    claimed.unit === "duration" &&
    of("date").some((a) => of("date").some((b) => isResult((dayNumber(a) - dayNumber(b)) * DAY)))
  )
    return true;
  const terms = of(claimed.unit).map(({ value }) => value);
  const counts =
    claimed.unit === "money"
      ? of("", "duration", "weight", "length")
          .map(({ alternative, value }) => alternative ?? value)
          .filter((count) => count > 1)
      : [];
  const shares = claimed.unit === "percent" ? [] : of("percent").map(({ value }) => value / 100);
  return (
    (terms.length > 2 && isResult(terms.reduce((sum, term) => sum + term))) ||
    terms.some(
      (a, i) =>
        terms.some((b, j) => i !== j && (isResult(a + b) || isResult(a - b))) ||
        counts.some((count) => isResult(a * count)) ||
        shares.some((share) => isResult(a * share) || isResult(a * (1 - share)) || isResult(a * (1 + share))),
    )
  );
}

/** Two quantities speak of the same thing when they have one unit, or count the same noun. */
const isRival = (claimed: Quantity, known: Quantity): boolean =>
  claimed.unit === known.unit &&
  (claimed.unit !== "" ||
    (claimed.noun !== undefined && known.noun !== undefined && rootOf(claimed.noun) === rootOf(known.noun)));

function checkQuantity(claimed: Quantity, ranked: Ranked[], evidence: Evidence, given: Quantity[]): FactCheck {
  const base = {
    span: claimed.span,
    isWeighty: claimed.unit !== "" || (claimed.noun !== undefined && !isStopWord(claimed.noun)),
  };
  const holds = (passage: Passage): boolean => passage.quantities().some((known) => agrees(claimed, known));
  const close = ranked.map(({ passage }) => passage);
  const holder =
    close.find((passage) => !passage.deprecated && holds(passage)) ??
    evidence.passages.find((passage) => !passage.deprecated && holds(passage));
  if (holder) return { ...base, status: "supported", passage: holder, isOnRecord: holder.isData };
  const outdated = evidence.passages.find(holds);
  if (outdated) return { ...base, status: "supported", passage: outdated, onlyDeprecated: outdated.source_id };

  // Digits that a draft sets apart may be part of a longer code in the source.
  const digits = new RegExp(`(?<![\\d.])${claimed.value}(?!\\d)`);
  if (claimed.unit === "" && claimed.value >= 100 && evidence.texts().some(({ text }) => digits.test(text)))
    return { ...base, status: "supported" };

  const data = evidence.passages.filter(({ isData }) => isData);
  const operands = [
    ...given,
    ...[...close.slice(0, 3), ...data].flatMap((passage) => passage.quantities()),
    ...evidence.echoes(),
  ];
  // A difference that the draft does not show could be any number, so a rival in the very passage outweighs it.
  const rival = ranked.find(
    ({ passage, shared }, i) =>
      (shared >= 2 || i === 0) &&
      passage.quantities().some((known) => isRival(claimed, known) && !given.some((other) => agrees(other, known))),
  );
  const isRetold =
    rival !== undefined &&
    !rival.passage.isData &&
    rival === ranked[0] &&
    rival.shared >= 3 &&
    rival.shared >= rival.passage.roots.size * 0.6;
  if (!isRetold && (evidence.echoes().some((known) => agrees(claimed, known)) || follows(claimed, operands)))
    return { ...base, status: "supported" };
  const against =
    rival?.passage ??
    data.find(
      (passage) =>
        claimed.unit !== "" &&
        passage.quantities().some((known) => isRival(claimed, known)) &&
        ranked.some((entry) => entry.passage === passage),
    );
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
const NAMES_A_KIND = /^(?:digit|factor|step|way|(?:значн|факторн|этапн)[а-я]+)$/;

/** Checks a statement's facts exactly. `given` are the draft's earlier numbers that held, from which a later one may follow. */
export function checkFacts(
  { quantities, literals }: Statement,
  ranked: Ranked[],
  evidence: Evidence,
  given: Quantity[],
  allowed: readonly string[],
): FactCheck[] {
  const isKnown = (quantity: Quantity): boolean =>
    ranked.some(({ passage }) => passage.quantities().some((known) => agrees(quantity, known)));
  given.unshift(...quantities.filter(isKnown));
  given.length = Math.min(given.length, MOST_OPERANDS);
  const checks = quantities.flatMap((quantity) => {
    const check = checkQuantity(quantity, ranked, evidence, given);
    if (check.status === "supported" && !given.includes(quantity)) given.unshift(quantity);
    return check.status === "unsupported" && NAMES_A_KIND.test(quantity.noun ?? "") ? [] : [check];
  });
  return [...checks, ...literals.map((literal) => checkLiteral(literal, evidence, allowed))];
}
