export const LIMITS = {
  request_bytes: 2 * 1024 * 1024,
  draft_characters: 50_000,
  sources: 200,
  attachments: 200,
  nesting: 32,
  output_characters: 200_000,
  tool_calls: 100,
} as const;

/** How long one step of reading a request's text may run. */
export const TEXT_WORK_MS = 10_000;

/** The largest answer that is read from a model, with its thinking. */
export const MODEL_ANSWER_BYTES = 4 * 1024 * 1024;
