import { join } from "node:path";
import { z } from "zod";
import { inOrder } from "../../../shared/basics/in-order.ts";
import type { Config } from "../../../shared/policy/config.ts";
import { readYaml, SHIPPED_CONFIG } from "../../../shared/policy/files.ts";
import { gateOn } from "../../../workers/in-process.ts";
import { type Finding, ok, warn } from "./finding.ts";

const Pairs = z.array(z.looseObject({ fault: z.string(), good: z.string(), bad: z.string() }));

const AT_ONCE = 3;

/** A model that holds more of the good replies than this would cry wolf. */
const MOST_FALSE_ALARMS = 2;

/** Tries the model on pairs of replies that code alone does not tell apart. */
export async function examineJudgement(config: Config): Promise<Finding> {
  const pairs = Pairs.parse(readYaml(join(SHIPPED_CONFIG, "trial-pairs.yaml")));
  const gate = gateOn(config, {});
  const missed: string[] = [];
  let [held, unanswered] = [0, 0];
  await inOrder(
    pairs,
    AT_ONCE,
    async ({ fault, good, bad, ...ticket }) => ({
      fault,
      good: (await gate.check({ ...ticket, draft_reply: good })).verdict,
      bad: (await gate.check({ ...ticket, draft_reply: bad })).verdict,
    }),
    ({ fault, good, bad }) => {
      if (bad.decision === "send") missed.push(fault);
      held += Number(good.decision !== "send");
      unanswered += [good, bad].filter(({ audit }) => audit.fallback_reason).length;
    },
  );
  const { length } = pairs;
  const result = [
    `${config.environment.DRAFTGATE_MODEL} passed ${length - held} of ${length} good replies, and held ${length - missed.length} of ${length} bad ones.`,
    ...(missed.length > 0 ? [`It missed: ${missed.join("; ")}.`] : []),
    ...(unanswered > 0 ? [`For ${unanswered} of the replies it gave no usable answer.`] : []),
  ].join(" ");
  return missed.length === 0 && held <= MOST_FALSE_ALARMS && unanswered === 0
    ? ok("judgement", result)
    : warn(
        "judgement",
        `${result} Use a stronger model, or measure this one with \`draftgate eval\` before it auto-sends.`,
      );
}
