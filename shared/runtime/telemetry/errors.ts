import { InputError } from "../../domain/input-error.ts";

/** What of an error is safe to log. An unforeseen error's message may hold a customer's text, so only its kind and place are given. */
export function describeError(error: unknown): Record<string, string> {
  if (error instanceof InputError) return { detail: error.message };
  if (!(error instanceof Error)) return { kind: typeof error };
  // Redis starts its errors with a word in capitals, such as OOM or WRONGPASS.
  const code = (error as NodeJS.ErrnoException).code ?? /^[A-Z]{3,}\b/.exec(error.message)?.[0];
  const at = error.stack
    ?.slice(error.stack.indexOf(error.message) + error.message.length)
    .match(/(?<=^\s+at ).*/m)?.[0];
  return { kind: error.name, ...(code && { code: String(code) }), ...(at && { at }) };
}
