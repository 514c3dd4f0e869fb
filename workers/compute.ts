import { dirname, join } from "node:path";
import { Piscina } from "piscina";
import { once } from "../shared/basics/once.ts";
import { HOUR_MS } from "../shared/basics/time.ts";
import { TEXT_WORK_MS } from "../shared/domain/limits.ts";
import { type ConfigData, configToData } from "../shared/policy/config.ts";
import { PACKAGE_FILE } from "../shared/policy/files.ts";
import type { Compute } from "../shared/runtime/stage.ts";
import { batchesWithTimeLimit, OutOfTime, withTimeLimit } from "../shared/runtime/time-limit.ts";
import type { Tools } from "./text-work.ts";
import type { ContractFile } from "./validator/contract.ts";

/** One piece of text work, as a thread gets it. */
export interface Task {
  name: string;
  /** As JSON, which crosses to a thread much faster than an object with many keys. */
  input: string;
  config: ConfigData;
}

export type ComputeWith = (tools: Tools, signal: AbortSignal) => Compute<Tools>;

/** Work on more characters than this goes straight to a thread. A full-length ticket has about a third as many. */
const LARGE = 48_000;
/** Smaller work moves to a thread once it has held the event loop for so many milliseconds. */
const onTheLoop = batchesWithTimeLimit(300);

/** For a library user's own rules and contracts, which are functions and cannot go to a thread. */
export const computeInPlace: ComputeWith = (tools) => async (work, input) =>
  withTimeLimit(TEXT_WORK_MS, () => work(input, tools));

type Pool = Pick<NonNullable<ConstructorParameters<typeof Piscina>[0]>, "maxThreads" | "idleTimeout" | "niceIncrement">;

/** Runs work in threads, which start when they are first needed. `input` is JSON. */
function threadsOf(pool: Pool, contracts: () => ContractFile[]) {
  const threads = once(
    () =>
      new Piscina<Task, string | null>({
        ...pool,
        filename: join(dirname(PACKAGE_FILE), "dist/workers/text-thread.js"),
        workerData: contracts(),
        minThreads: 0,
        resourceLimits: { maxOldGenerationSizeMb: 384 },
      }),
  );
  return async <Output>(name: string, input: string, { config }: Tools, signal: AbortSignal): Promise<Output> => {
    const output = await threads()
      .run({ name, input, config: configToData(config) }, { signal })
      .catch((error) => {
        if (!signal.aborted) throw error;
      });
    if (!output) throw new OutOfTime();
    return JSON.parse(output);
  };
}

/** Small work runs at once. Large or slow work runs in a thread. */
export function computeWithThreads(contracts: () => ContractFile[]): ComputeWith {
  const inThread = threadsOf({ maxThreads: 2, idleTimeout: 30_000, niceIncrement: 5 }, contracts);
  return (tools, signal) => async (work, given) => {
    const input = JSON.stringify(given);
    try {
      if (input.length <= LARGE) return await onTheLoop(() => work(given, tools));
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
    }
    return inThread(work.name, input, tools, signal);
  };
}

/** All work runs in one thread of low priority, so it takes neither the event loop nor a thread from a real check. */
export function computeAside(): ComputeWith {
  const inThread = threadsOf({ maxThreads: 1, idleTimeout: HOUR_MS, niceIncrement: 10 }, () => []);
  return (tools, signal) => (work, given) => inThread(work.name, JSON.stringify(given), tools, signal);
}
