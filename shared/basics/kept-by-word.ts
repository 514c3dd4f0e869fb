const MOST_KEPT = 50_000;
const LONGEST_WORD = 30;

/** Keeps the result for each word, and drops them all when it is full: keeping an order of use would cost more than it saves. */
export function keptByWord<T extends string | boolean>(make: (word: string) => T): (word: string) => T {
  const made = new Map<string, T>();
  return (word) => {
    let result = made.get(word);
    if (result === undefined) {
      result = make(word);
      if (made.size >= MOST_KEPT) made.clear();
      if (word.length <= LONGEST_WORD) made.set(word, result);
    }
    return result;
  };
}
