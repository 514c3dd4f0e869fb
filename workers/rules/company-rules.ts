import { memoized } from "../../shared/basics/memoized.ts";
import { foldCase } from "../../shared/basics/names.ts";
import { blanked } from "../../shared/basics/span.ts";
import type { CompanyRule, Condition, FigureKind } from "../../shared/domain/company-rule.ts";
import type { Profile } from "../../shared/domain/profile.ts";
import { messageOf } from "../../shared/messages/catalog.ts";
import { withWords } from "../../shared/reading/languages/packs.ts";
import { weekdaysIn } from "../../shared/reading/text/calendar.ts";
import { figuresIn } from "../../shared/reading/text/figures.ts";
import { toSubmitted } from "../../shared/reading/text/plain.ts";
import { DAY } from "../../shared/reading/text/quantities.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { LINK, tokenize } from "../../shared/reading/text/tokens.ts";
import { packPhrases, wordList } from "../../shared/reading/text/word-list.ts";
import type { Draft, IssueTemplate } from "../../shared/reading/ticket/draft.ts";

const NEAR_DAY = packPhrases("company_rule.day");
/** "The 15th" and "15.12" are too unsure to hold against a source, but a rule about dates means them. */
const DAY_OF_MONTH = withWords(/<company_rule.day_of_month>/iu);
const UNITS = { amount: "money", percent: "percent", duration: "duration" };

/** A sentence is read once, however many rules ask. */
const figuresOf = memoized(figuresIn);

/** The figures of a kind in a sentence, a duration in days. A date or a link has no size. */
function figuresOfKind(kind: FigureKind, sentence: Sentence): number[] {
  const { quantities, literals } = figuresOf(sentence);
  const withUnits = quantities.filter(({ unit }) => unit !== "").map(({ span }) => span);
  const isThere = {
    link: () => LINK.test(sentence.text) || literals.some((literal) => literal.kind === "link"),
    date: () =>
      quantities.some(({ unit }) => unit === "date") ||
      weekdaysIn(foldCase(sentence.text)).length > 0 ||
      NEAR_DAY.has(sentence) ||
      DAY_OF_MONTH.test(blanked(sentence.text, withUnits)),
  };
  if (kind === "link" || kind === "date") return isThere[kind]() ? [0] : [];
  return quantities.flatMap(({ unit, value }) =>
    unit === UNITS[kind] ? [kind === "duration" ? value / DAY : value] : [],
  );
}

/** A phrase in a word list's syntax. Of what an operator types, only a star at a word's end is special. */
const asListed = (phrase: string): string =>
  tokenize(phrase)
    .map(({ word, end }) => (phrase[end] === "*" && word.length >= 3 ? `${word}*` : word))
    .join(" ");

function testFor({
  has,
  over = Number.NEGATIVE_INFINITY,
  under = Number.POSITIVE_INFINITY,
  words = [],
}: Condition): (sentence: Sentence) => boolean {
  const list = wordList({ en: words.map(asListed).join() });
  return (sentence) =>
    (words.length === 0 || list.has(sentence)) &&
    (!has || figuresOfKind(has, sentence).some((size) => size > over && size < under));
}

const compiled = memoized(({ company_rules }: Profile): [CompanyRule, (sentence: Sentence) => boolean][] =>
  // A profile's own rule takes the place of one with the same id that it has from the top level.
  [...new Map(company_rules.map((rule) => [rule.id, rule])).values()].map((rule) => {
    const [when, unless] = [testFor(rule.when), rule.unless && testFor(rule.unless)];
    return [rule, (sentence) => when(sentence) && !unless?.(sentence)];
  }),
);

/** The sentences that break the profile's own rules. A company's word is final, so no model clears one. */
export const brokenCompanyRules = (draft: Draft, profile: Profile): IssueTemplate[] =>
  compiled(profile).flatMap(([{ id, severity, criterion = "policy", message, fix, needs }, isBrokenBy]) =>
    draft.written.filter(isBrokenBy).map(({ span }) => ({
      code: id,
      severity: severity ?? (needs ? "high" : "medium"),
      criterion,
      basis: "proof" as const,
      message: message ?? messageOf("company_rule.message", { id }),
      fix: fix ?? messageOf(needs ? "company_rule.fix_by_lead" : "company_rule.fix"),
      span: toSubmitted(draft.plain, span),
      needs,
    })),
  );
