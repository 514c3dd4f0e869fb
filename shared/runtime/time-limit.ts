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
