import { stringify } from "csv-stringify/sync";
import { FOR_EXCEL, withTagsInOneCell } from "../basics/csv.ts";
import { type HistoryFilter, HistoryItem } from "../domain/history.ts";
import type { HistoryReader } from "../domain/ports/history.ts";

const PART = 1000;

/** Every check that fits, newest first, as CSV for a spreadsheet. The first piece comes only once the history has answered. */
export async function* historySheet(filter: HistoryFilter, history: HistoryReader): AsyncGenerator<string> {
  let cursor: string | undefined;
  do {
    const { items, next_cursor } = await history.search({ ...filter, limit: PART, cursor });
    const options = { ...FOR_EXCEL, columns: Object.keys(HistoryItem.shape), header: !cursor, bom: !cursor };
    yield stringify(items.map(withTagsInOneCell), options);
    cursor = next_cursor ?? undefined;
  } while (cursor);
}
