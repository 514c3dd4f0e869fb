import { InputError } from "../../../shared/domain/input-error.ts";
import { type Config, loadConfig } from "../../../shared/policy/config.ts";
import { printHeader } from "../../output/lists.ts";
import { lookAtFleet } from "../../with-connections.ts";
import { examineConfig } from "./config.ts";
import { examineContext } from "./context.ts";
import { type Finding, fail } from "./finding.ts";
import { examineHistory } from "./history.ts";
import { examineModels } from "./model.ts";
import { examineRedis } from "./redis.ts";
import { examineStored } from "./stored.ts";
import { examineWorkers } from "./workers.ts";

export interface DoctorOptions {
  json?: boolean;
  skipModel?: boolean;
  ticket?: string;
}

/** Findings are printed as they come, so the columns have fixed widths. */
const lineOf = (status: string, subject: string, detail: string): string =>
  `${status.padEnd(6)}${subject.padEnd(12)}${detail}`;

function failureOf(subject: string, error: unknown): Finding[] {
  if (!(error instanceof InputError)) throw error;
  return [fail(subject, error.message)];
}

/** Gives the exit status: 2 for a config that no role would start with, 1 for any other fault, else 0. */
export async function doctor({ json, skipModel, ticket }: DoctorOptions): Promise<number> {
  const all: Finding[] = [];
  function report(findings: Finding[]): void {
    all.push(...findings);
    for (const { status, subject, detail } of findings)
      console.log(json ? JSON.stringify({ status, subject, detail }) : lineOf(status, subject, detail));
  }

  if (!json) printHeader(lineOf("state", "subject", "finding"));
  let config: Config;
  try {
    config = loadConfig();
    report(await examineConfig(config));
  } catch (error) {
    report(failureOf("config", error));
    return 2;
  }
  await lookAtFleet(config, async (connections) => [
    ...(await examineRedis(connections)),
    ...(await examineWorkers(connections, config)),
    ...(await examineStored(connections, config)),
    ...(await examineHistory(connections, config)),
  ])
    .catch((error) => failureOf("redis", error))
    .then(report);
  report(await examineContext(config, ticket));
  if (!skipModel) report(await examineModels(config));

  const count = (status: Finding["status"]): number => all.filter((each) => each.status === status).length;
  if (!json) console.log(`\nFaults: ${count("fail")}. Warnings: ${count("warn")}.`);
  return count("fail") > 0 ? 1 : 0;
}
