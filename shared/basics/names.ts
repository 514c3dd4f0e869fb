export function foldCase(text: string): string {
  const lower = text.toLowerCase();
  return lower.includes("ё") ? lower.replaceAll("ё", "е") : lower;
}

/** The words of a field's name or a status: `amountRefunded_cents` gives "amount refunded cents". */
export const wordsOfName = (name: string): string =>
  foldCase(name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/[_.:/-]+/g, " ")).trim();
