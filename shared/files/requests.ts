import type { JsonObject } from "../basics/json.ts";
import { isObject } from "../basics/json.ts";
import type { DateOrder } from "../basics/written-time.ts";
import { timeIn } from "../basics/written-time.ts";
import type { Content } from "./content.ts";
import { checksInMessages } from "./message-rows.ts";
import type { ReadOptions, Row } from "./row.ts";
import { fileFault } from "./row.ts";
import { type Columns, fieldsOf, nameOf, tableRows } from "./table.ts";
import { USUAL_FOR_MESSAGES } from "./usual-columns.ts";
import { checksInZendeskTicket, isZendeskTicket } from "./zendesk.ts";

/** `required` is the field that every request has. `renamed` are the columns that a person has named. */
export const columnsFor = (required: string, renamed: Columns["renamed"], { messages }: ReadOptions): Columns =>
  messages ? { required: "text", renamed, usual: USUAL_FOR_MESSAGES } : { required, renamed };

function renamedKeys(value: JsonObject, columns: Columns): JsonObject {
  const keys = Object.keys(value);
  const fields = fieldsOf(keys, columns);
  // A key that is not renamed keeps its spelling, and one that is renamed to nothing is left out.
  const names = keys.map((key, i) =>
    fields[i] === nameOf(key) && !columns.renamed.has(nameOf(key)) ? key : fields[i],
  );
  return Object.fromEntries(keys.flatMap((key, i) => (names[i] ? [[names[i], value[key]]] : [])));
}

function withDueDate(row: Row, order: DateOrder | undefined): Row {
  const value = "value" in row && isObject(row.value) ? row.value : {};
  const sla_due_at = order && typeof value.sla_due_at === "string" && timeIn(value.sla_due_at, order);
  return sla_due_at ? { place: row.place, value: { ...value, sla_due_at } } : row;
}

/** The requests in a file's content. It throws an InputError whose message goes on from the file's name. */
export async function* requestsIn(
  content: Content,
  columns: Columns,
  { messages, dates }: ReadOptions,
): AsyncGenerator<Row> {
  const whole: Row[] = [];
  const parts: Row[] = [];
  let [count, tickets] = [0, 0];
  for await (const row of "table" in content ? tableRows(content.table, columns) : content.values) {
    const value = "values" in content && "value" in row && isObject(row.value) ? row.value : undefined;
    const named = value ? { place: row.place, value: renamedKeys(value, columns) } : row;
    if (isZendeskTicket(value)) {
      tickets++;
      whole.push(...checksInZendeskTicket(row.place, value));
    } else (messages ? parts : whole).push(named);
    count += whole.length;
    yield* whole.splice(0).map((each) => withDueDate(each, dates));
  }
  for (const row of checksInMessages(parts, dates)) {
    count++;
    yield withDueDate(row, dates);
  }
  if (count === 0)
    throw tickets + parts.length > 0
      ? fileFault("file.no_replies")
      : fileFault("file.empty", { field: columns.required });
}
