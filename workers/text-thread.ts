import { workerData } from "piscina";
import { once } from "../shared/basics/once.ts";
import { TEXT_WORK_MS } from "../shared/domain/limits.ts";
import { configFromData } from "../shared/policy/config.ts";
import type { TextWork } from "../shared/runtime/stage.ts";
import { OutOfTime, withTimeLimit } from "../shared/runtime/time-limit.ts";
import type { Task } from "./compute.ts";
import { CATALOG } from "./rules/catalog.ts";
import { TEXT_WORK, type Tools, toolsOf } from "./text-work.ts";
import { compileContract } from "./validator/contract.ts";
import { contractsOf } from "./validator/contracts.ts";

const contracts = once(() => contractsOf((workerData as unknown[]).map((file) => compileContract(file, ""))));
let tools: Tools | undefined;

/** Gives the work's output as JSON, or null when it ran out of time. */
export default function run({ name, input, config }: Task): string | null {
  const work = TEXT_WORK[name as keyof typeof TEXT_WORK] as TextWork<unknown, unknown, Tools>;
  if (tools?.config.version !== config.parts.version) tools = toolsOf(configFromData(config), CATALOG, contracts);
  try {
    return withTimeLimit(TEXT_WORK_MS, () => JSON.stringify(work(JSON.parse(input), tools as Tools)));
  } catch (error) {
    if (error instanceof OutOfTime) return null;
    throw error;
  }
}
