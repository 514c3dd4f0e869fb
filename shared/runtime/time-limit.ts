import { createContext, Script } from "node:vm";

/** Work that was stopped because it ran too long. */
export class OutOfTime extends Error {
  override name = "OutOfTime";
}

const CALL = new Script("work()");
const scope = createContext({});

/**
 * Runs synchronous work, and stops it with OutOfTime after so many milliseconds, even within a regular expression.
 * No `finally` block runs then, so the work must leave no shared state half changed.
 */
export function withTimeLimit<T>(timeout: number, work: () => T): T {
  scope.work = work;
  try {
    return CALL.runInContext(scope, { timeout });
  } catch (error) {
    throw (error as NodeJS.ErrnoException | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT"
      ? new OutOfTime()
      : error;
  } finally {
    scope.work = undefined;
  }
}

interface Waiting {
  work(): unknown;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** A batch takes no more work after this share of its time, so the work that is stopped has had all the rest. */
const OPEN_SHARE = 0.1;

/**
 * Makes a `withTimeLimit` for small pieces of work. Setting a limit starts a thread, which costs as much as such a piece.
 * So all that come in one turn of the event loop run under one limit.
 */
export function batchesWithTimeLimit(timeout: number): <T>(work: () => T) => Promise<T> {
  const waiting: Waiting[] = [];
  function runBatch(): void {
    const closesAt = performance.now() + timeout * OPEN_SHARE;
    const results: unknown[] = [];
    let failure: { error: unknown } | undefined;
    try {
      withTimeLimit(timeout, () => {
        for (const { work } of waiting) {
          results.push(work());
          if (performance.now() > closesAt) break;
        }
      });
    } catch (error) {
      failure = { error };
    }
    for (const result of results) waiting.shift()?.resolve(result);
    if (failure) waiting.shift()?.reject(failure.error);
    if (waiting.length > 0) setImmediate(runBatch);
  }
  return <T>(work: () => T) =>
    new Promise<T>((resolve, reject) => {
      if (waiting.push({ work, resolve, reject }) === 1) setImmediate(runBatch);
    });
}
