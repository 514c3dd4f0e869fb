/** What a workflow, a script or a spreadsheet writes where it had no value. */
const MISSING_VALUE =
  /^\s*(?:undefined|null|nil|nan|n\/a|н\/д|#(?:n\/a|н\/д|[\p{L}/0]{3,8}[!?])|=?\{\{[^{}]*\}\}|\[object Object\])\s*$/iu;

export const isMissingValue = (text: string): boolean => MISSING_VALUE.test(text);
