export type InputErrorCode =
  | "invalid_request"
  | "invalid_json"
  | "too_large"
  | "idempotency_conflict"
  | "callback_not_allowed"
  | "invalid_config"
  | "invalid_file";

/** A fault in what a caller or an operator gave us. The message names the field and the cure, and is safe to show. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly code: InputErrorCode;

  constructor(code: InputErrorCode, detail: string) {
    super(detail);
    this.code = code;
  }
}
