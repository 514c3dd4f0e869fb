import { z } from "zod";
import { Team, Tier } from "../../shared/domain/verdict.ts";

const Numbers = z.array(z.number());
const Result = z.enum(["pass", "fail", "unsure"]);

const Ruling = z.strictObject({
  n: z.number(),
  by: Numbers,
  is: z.enum(["no_claim", "supported", "done", "refund", "unsupported", "contradicted", "unsure"]),
});
/** What the model makes of one sentence, with the numbers of the evidence that it goes by. */
export type Ruling = z.infer<typeof Ruling>;

const Reply = z.strictObject({ id: z.string(), by: Numbers, reason: z.string(), answer: Result });
/** The model's reply to one of the ticket's own questions. */
export type Reply = z.infer<typeof Reply>;

/** Evidence comes before judgement, since a model writes in the schema's order. No field is a union, which providers limit. */
const Answer = z.strictObject({
  workings: z.array(z.string()),
  sentences: z.array(Ruling),
  asks: z.array(z.strictObject({ ask: z.string(), n: z.number() })),
  answers: z.array(Reply),
  faults: z.array(z.strictObject({ kind: z.string(), n: z.number(), reason: z.string() })),
  checks: z.record(z.string(), Result),
  specialist: z.enum(["none", ...Team.options, "unsure"]),
  stakes: Tier,
  missing_information: z.array(z.string()),
  edits: z.array(z.strictObject({ n: z.number(), text: z.string() })),
});
export type Answer = z.infer<typeof Answer>;
export type AnswerSchema = z.ZodType<Answer>;

export const answerSchema = (checks: string[]): AnswerSchema =>
  Answer.extend({ checks: z.strictObject(Object.fromEntries(checks.map((id) => [id, Result]))) });

/** What a request held: how many sentences, how many numbers in all, and which questions. */
export interface Asked {
  sentences: number;
  numbers: number;
  questions: string[];
}

/** The codes of what makes a well-formed answer invalid. Silence is never a pass, and a number must name something. */
export function gapsIn(answer: Answer, { sentences, numbers, questions }: Asked): string[] {
  const eachOnce = <T>(wanted: T[], given: T[]): string[] => {
    const distinct = new Set(given);
    return [
      ...(wanted.some((one) => !distinct.has(one)) ? ["missing_answer"] : []),
      ...(distinct.size < given.length ? ["ambiguous_output"] : []),
    ];
  };
  const isWithin = (n: number, least: number, most: number): boolean => Number.isInteger(n) && n >= least && n <= most;
  const cited = [...answer.sentences, ...answer.answers].flatMap(({ by }) => by);
  const pointed = [...answer.sentences, ...answer.asks, ...answer.faults, ...answer.edits].map(({ n }) => n);
  const isInvented = cited.some((n) => !isWithin(n, 1, numbers)) || pointed.some((n) => !isWithin(n, 0, sentences));
  return [
    ...eachOnce(
      Array.from({ length: sentences }, (_, i) => i + 1),
      answer.sentences.map(({ n }) => n),
    ),
    ...eachOnce(
      questions,
      answer.answers.map(({ id }) => id),
    ),
    ...(isInvented ? ["hallucinated_source"] : []),
  ];
}
