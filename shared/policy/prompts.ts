import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { Criterion, Severity } from "../domain/issue.ts";
import { inputReader } from "../domain/read-input.ts";
import { configPath, readYaml, SHIPPED_CONFIG } from "./files.ts";

const Localized = z.object({ en: z.string() }).catchall(z.string());

const Prompt = z.strictObject({ version: z.string().min(1), system: z.string().min(1) });

/** What the model may report, and the issue that it becomes. */
const Fault = z.strictObject({
  id: z.string(),
  /** The id, when it is left out. */
  code: z.string().optional(),
  criterion: Criterion.optional(),
  severity: Severity.optional(),
  message: Localized.optional(),
  fix: Localized.optional(),
});

/** Asked so that "pass" is the good answer. */
const Question = Fault.extend({ question: z.string() });

const JudgePrompt = Prompt.extend({
  questions: z.array(Question).min(1),
  /** Reported only when they are found. */
  faults: z.array(Fault.extend({ means: z.string() })),
});
export type JudgePrompt = z.infer<typeof JudgePrompt>;

export interface Prompts {
  judge: JudgePrompt;
  repair: z.infer<typeof Prompt>;
}

const read = <T extends z.ZodType>(path: string, schema: T): z.output<T> =>
  inputReader(schema, "invalid_config")(readYaml(path), `${path}: `);

/** The first release had these two prompts in the judge's place, and `init` copied them into every config folder. */
const RETIRED = ["scorer", "grounding"];
const RetiredPrompt = Prompt.extend({ questions: z.array(Question).default([]) });

export interface CarriedOver {
  path: string;
  /** The lines of its system text that the shipped file did not have. */
  lines: string[];
  questions: JudgePrompt["questions"];
}

/** What the operator wrote into their copies of the retired prompts. An unchanged copy gives nothing. */
export function carriedOver(folder: string): CarriedOver[] {
  return RETIRED.flatMap((name) => {
    const path = configPath(folder, `prompts/${name}.yaml`);
    if (!existsSync(path)) return [];
    const own = read(path, RetiredPrompt);
    const shipped = read(join(SHIPPED_CONFIG, `retired-prompts/${name}.yaml`), RetiredPrompt);
    const lines = own.system.split("\n").filter((line) => !shipped.system.includes(line.trim()));
    const questions = own.questions.filter((one) => !shipped.questions.some((other) => isDeepStrictEqual(one, other)));
    return lines.length + questions.length > 0 ? [{ path, lines, questions }] : [];
  });
}

const GUIDANCE = "The team adds this guidance. Where it speaks of the answer's format, the format above holds.";

function judgePrompt(folder: string): JudgePrompt {
  const judge = read(configPath(folder, "prompts/judge.yaml"), JudgePrompt);
  const carried = carriedOver(folder);
  const lines = carried.flatMap((each) => each.lines);
  const questions = carried.flatMap((each) => each.questions);
  return {
    ...judge,
    system: lines.length > 0 ? [judge.system, GUIDANCE, ...lines].join("\n") : judge.system,
    questions: [...judge.questions.filter(({ id }) => !questions.some((own) => own.id === id)), ...questions],
  };
}

export const loadPrompts = (folder: string): Prompts => ({
  judge: judgePrompt(folder),
  repair: read(configPath(folder, "prompts/repair.yaml"), Prompt),
});
