/** Works on a few items at once, and hands over the results in the items' order. */
export async function inOrder<Item, Result>(
  items: AsyncIterable<Item> | Iterable<Item>,
  atOnce: number,
  work: (item: Item) => Promise<Result>,
  take: (result: Result) => void | Promise<void>,
): Promise<void> {
  const taking: Promise<void>[] = [];
  try {
    for await (const item of items) {
      const taken = Promise.all([work(item), taking.at(-1)]).then(([result]) => take(result));
      // It is awaited below, and must not count as unhandled until then.
      taken.catch(() => {});
      if (taking.push(taken) >= atOnce) await taking.shift();
    }
  } finally {
    await taking.at(-1);
  }
}
