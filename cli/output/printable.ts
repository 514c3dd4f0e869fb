/** One line with no control characters, so that a draft cannot steer the terminal. */
export const printable = (text: string): string =>
  text.replace(/\s*\n\s*/g, " ").replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, " ");
