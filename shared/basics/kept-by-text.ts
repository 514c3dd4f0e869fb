/** What an entry takes beside its text, in characters. */
const OVERHEAD = 50;

/**
 * Keeps the results for recent texts, up to about so many characters of them. It drops them all when it is full, since
 * keeping an order of use would cost more than it saves. The results are shared, so nothing may change them.
 */
export function keptByText<T>(mostCharacters: number, make: (text: string) => T): (text: string) => T {
  let kept = { results: new Map<string, T>(), characters: 0 };
  return (text) => {
    const known = kept.results.get(text);
    if (known !== undefined) return known;
    if (kept.characters > mostCharacters) kept = { results: new Map(), characters: 0 };
    const result = make(text);
    kept.characters += text.length + OVERHEAD;
    kept.results.set(text, result);
    return result;
  };
}
