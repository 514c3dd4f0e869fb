import { agrees, holderSearch, isMoment, isTerm, near } from "../../shared/reading/text/agreement.ts";
import { periodEndsIn } from "../../shared/reading/text/calendar.ts";
import { dateOf, minutesOf } from "../../shared/reading/text/dates.ts";
import { impliedIn } from "../../shared/reading/text/derivation.ts";
import { figuresIn } from "../../shared/reading/text/figures.ts";
import { negations } from "../../shared/reading/text/grammar.ts";
import { isAllowed, type Literal, squeeze } from "../../shared/reading/text/literals.ts";
import { DAY, type Quantity, quantitiesIn } from "../../shared/reading/text/quantities.ts";
import { asSentence, type Sentence } from "../../shared/reading/text/sentence.ts";
import { rowThatDiffers } from "../../shared/reading/ticket/table-rows.ts";
import { unknownLabels } from "../../shared/reading/ticket/unknown-labels.ts";
import type { Answer } from "./answer.ts";
import { type CaseFile, linesAt } from "./case-file.ts";
import { isCompanys, type Line, quantitiesOf } from "./evidence.ts";
import { type Derived, derive, type Operand } from "./workings.ts";

/** How well code could confirm what the model said. `weak` lets a draft be sent, but by a person. */
export type Standing = "firm" | "weak" | "none";

export const weakest = (standings: Standing[]): Standing =>
  (["none", "weak"] as const).find((standing) => standings.includes(standing)) ?? "firm";

function isGivenBy(figure: Quantity, { quantity }: Derived): boolean {
  if (isMoment(figure) || isMoment(quantity)) return agrees(figure, quantity);
  const written = figure.alternative ?? figure.value;
  const isRounded = Number.isInteger(written) && Math.round(quantity.value) === written;
  const sizes = figure.unit === "duration" ? [1, 60, DAY, 30 * DAY] : [1];
  return isRounded || near(written, quantity.value) || sizes.some((size) => near(figure.value, quantity.value * size));
}

/** True when a line gives the figure in other words: "a year" for twelve months, or "the 10th" for 10 August. */
const implies = (line: Line, figure: Quantity): boolean =>
  figure.unit === "date"
    ? quantitiesOf(line).some(({ unit, value }) => unit === "" && value === figure.value % 100)
    : figure.unit === "duration" && impliedIn(asSentence(line.quote)).some((known) => agrees(figure, known));

const operandsOf = ({ kind }: Line, quantities: Quantity[]): Operand[] =>
  quantities.map((quantity) => ({ quantity, isCustomers: kind === "customer" }));

/** Makes the test of a sentence's figures, dates, links, codes and labels against what the model cited and worked out. */
export function figureVerifier(
  file: CaseFile,
  answer: Answer,
  byGrounding: readonly number[],
): (sentence: Sentence, cited: Line[]) => Standing {
  const { evidence, profile, draft, ticket } = file;
  const days = [0, -DAY, DAY].map((shift) => dateOf(minutesOf(file.today) + shift));
  const companys = evidence.filter(isCompanys);
  const customers = evidence.filter(({ kind }) => kind === "customer");
  const allCited = linesAt(
    file,
    answer.sentences.flatMap(({ by }) => by),
  ).filter(isCompanys);
  const unwritten = [...allCited, ...customers].flatMap((line) =>
    operandsOf(line, [
      ...impliedIn(asSentence(line.quote)),
      ...periodEndsIn(line.quote, Number.parseInt(file.today, 10)),
    ]),
  );
  const operands = [
    ...[...allCited, ...customers].flatMap((line) => operandsOf(line, quantitiesOf(line))),
    ...unwritten,
  ];
  const derived = derive(answer.workings, [...operands, ...days.map((quantity) => ({ quantity, isCustomers: false }))]);
  const holdersOf = holderSearch(evidence, quantitiesOf);
  const inDraft = holderSearch(quantitiesIn(draft.plain.text), (own) => [own]);
  const allowed = [...profile.allow.links, ...profile.allow.contacts].map(squeeze);
  const letters = [...companys, ...customers]
    .map(({ quote, source }) => squeeze(`${quote} ${source?.url ?? ""}`))
    .join("\n");

  const holdsLiteral = (literal: Literal): boolean =>
    isAllowed(literal, allowed) || literal.parts.every((part) => letters.includes(part));

  const isUnwritten = (figure: Quantity): boolean =>
    unwritten.some(({ quantity }) => quantity.unit === figure.unit && agrees(figure, quantity));

  function standingOf(figure: Quantity, sentence: Sentence, cited: Line[]): Standing {
    const holders = holdersOf(figure);
    const results = derived.filter((result) => isGivenBy(figure, result));
    const isWorkedOut = results.some(({ mayBeMoney }) => mayBeMoney || figure.unit !== "money");
    if (isWorkedOut || byGrounding.includes(sentence.span[0] + figure.span[0])) return "firm";
    if (rowThatDiffers(figure, draft.own, ticket)) return "none";
    if (
      cited.some((line) => isCompanys(line) && holders.includes(line)) ||
      days.some((day) => figure.unit === "date" && agrees(figure, day))
    )
      return "firm";
    // The cited passage gives another figure of this kind, and the draft never names that one.
    const hasRival =
      isTerm(figure) &&
      cited
        .filter(({ kind }) => kind === "source")
        .flatMap(quantitiesOf)
        .some((known) => known.unit === figure.unit && inDraft(known).length === 0);
    if (holders.some(isCompanys)) return hasRival ? "weak" : "firm";
    // No text has the "twelve payments" of a year, or the 1 July of a third quarter. A sum or the period's other end shows them.
    if (isUnwritten(figure)) {
      const ends = quantitiesIn(sentence.text).filter((each) => each.unit === "date" && isUnwritten(each));
      if (figure.unit === "date") return ends.length > 1 ? "firm" : "weak";
      if (figure.unit === "" && derived.some(({ from }) => from.includes(figure.value))) return "firm";
    }
    if (results.length > 0 || cited.filter(isCompanys).some((line) => implies(line, figure))) return "weak";
    if (!holders.some(({ kind }) => kind === "customer") || (hasRival && negations(sentence).length === 0))
      return "none";
    return figure.unit === "money" ? "weak" : "firm";
  }

  return (sentence, cited) => {
    const { quantities, literals } = figuresIn(sentence);
    return literals.every(holdsLiteral) && unknownLabels(sentence, draft, ticket).length === 0
      ? weakest(quantities.map((figure) => standingOf(figure, sentence, cited)))
      : "none";
  };
}
