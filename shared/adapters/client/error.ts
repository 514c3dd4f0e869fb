/**
 * `code` is the gateway's own, or one of the client's: `unreachable`, `bad_response`, `still_pending` and
 * `invalid_signature`.
 */
export class DraftgateError extends Error {
  override readonly name = "DraftgateError";
  readonly code: string;
  /** HTTP's, when there was an answer. */
  readonly status: number | undefined;
  /** For `still_pending`: the check or validation to ask for again. */
  readonly id: string | undefined;

  constructor(code: string, message: string, more: { status?: number; id?: string; cause?: unknown } = {}) {
    super(message, more);
    this.code = code;
    this.status = more.status;
    this.id = more.id;
  }
}
