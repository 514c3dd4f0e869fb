import { z } from "zod";
import { isObject } from "../basics/json.ts";
import type { Message } from "../messages/catalog.ts";
import { messageOf, textOf } from "../messages/catalog.ts";
import { InputError } from "./input-error.ts";
import { Criterion, isIssueCode, Severity } from "./issue.ts";
import { inputReader } from "./read-input.ts";

export const FigureKind = z.enum(["date", "amount", "percent", "duration", "link"]);
export type FigureKind = z.infer<typeof FigureKind>;

/** All that it gives must hold in one sentence. Any one of its words will do. */
const Condition = z.strictObject({
  has: FigureKind.optional(),
  over: z.number().optional(),
  under: z.number().optional(),
  words: z.array(z.string().max(200)).max(200).optional(),
});
export type Condition = z.infer<typeof Condition>;

const Shape = z.strictObject({
  id: z.string(),
  when: Condition,
  unless: Condition.optional(),
  severity: Severity.optional(),
  criterion: Criterion.optional(),
  message: z.string().max(500).optional(),
  fix: z.string().max(500).optional(),
  needs: z.literal("lead").optional(),
});
export type CompanyRule = z.infer<typeof Shape>;

/** Letters or digits, or a sign of money. A star may end a word of three letters or more. */
const isPhrase = (phrase: string): boolean =>
  /[\p{L}\p{N}%$€£₽]/u.test(phrase) && !phrase.replace(/(?<=[\p{L}\p{N}]{3})\*(?![\p{L}\p{N}])/gu, "").includes("*");

function faultOfCondition(field: string, { has, over, under, words = [] }: Condition): Message | undefined {
  const odd = words.find((phrase) => !isPhrase(phrase));
  if (!has && words.length === 0) return messageOf("rule.empty_condition", { field });
  if ((over ?? under) !== undefined && (!has || has === "date" || has === "link"))
    return messageOf("rule.no_number", { field });
  if (over !== undefined && under !== undefined && over >= under) return messageOf("rule.empty_range", { field });
  return odd === undefined ? undefined : messageOf("rule.odd_word", { name: odd });
}

/** What is wrong with a rule that has the right shape. */
export function faultOfRule({ id, when, unless }: CompanyRule, earlier: CompanyRule[]): Message | undefined {
  if (!/^[a-z][a-z0-9_]{0,63}$/.test(id)) return messageOf("rule.odd_id");
  if (isIssueCode(id) || earlier.some((rule) => rule.id === id)) return messageOf("rule.taken_id");
  return faultOfCondition("when", when) ?? (unless && faultOfCondition("unless", unless));
}

export const MOST_COMPANY_RULES = 100;

export const CompanyRules = z.array(Shape).max(MOST_COMPANY_RULES);

const readShape = inputReader(Shape, "invalid_config");

/** Throws an InputError that names the first rule with a mistake. It takes a list as it was written. */
export function requireSoundRules(written: unknown, place: string): void {
  const rules: CompanyRule[] = [];
  for (const [i, each] of [written ?? []].flat().entries()) {
    const name = isObject(each) && typeof each.id === "string" ? `"${each.id.slice(0, 64)}"` : `number ${i + 1}`;
    const rule = readShape(each, `${place}in the company rule ${name}, `);
    const fault = faultOfRule(rule, rules);
    if (fault)
      throw new InputError("invalid_config", `${place}the company rule ${name} has a mistake. ${textOf(fault)}`);
    rules.push(rule);
  }
}
