import type { JsonObject } from "../basics/json.ts";
import { isObject } from "../basics/json.ts";
import { foldCase } from "../basics/names.ts";
import type { DateOrder } from "../basics/written-time.ts";
import { isAmbiguous, orderShownBy, timeIn } from "../basics/written-time.ts";
import type { Turn } from "../domain/check-request.ts";
import { wordsNamed } from "../reading/languages/packs.ts";
import type { TicketMessage } from "./conversation.ts";
import { checksOf } from "./conversation.ts";
import type { Row } from "./row.ts";
import { badRow, fileFault } from "./row.ts";
import { nameOf } from "./table.ts";

const ROLES = {
  customer: wordsNamed("export.role.customer"),
  agent: wordsNamed("export.role.agent"),
  note: wordsNamed("export.role.note"),
  system: wordsNamed("export.role.system"),
};
const [YES, NO] = [wordsNamed("export.yes"), wordsNamed("export.no")];
const [PUBLIC, PRIVATE] = [wordsNamed("export.public"), wordsNamed("export.private")];

type MessageRow = { place: string; value: JsonObject };

const wordOf = (cell: unknown): string => foldCase(nameOf(cell));
const shown = (cell: unknown): string => String(cell ?? "").slice(0, 40);

/** A cell names the visibility itself, or answers its column's question. Undefined when it does neither. */
function isNoteBy(cell: unknown, column: "public" | "private"): boolean | undefined {
  const word = wordOf(cell);
  if (PUBLIC.has(word) || PRIVATE.has(word)) return PRIVATE.has(word);
  return YES.has(word) || NO.has(word) ? YES.has(word) === (column === "private") : undefined;
}

/** Undefined for a system line or an empty message. A row that cannot be placed in its ticket gives its error. */
function messageIn({ place, value }: MessageRow, order: DateOrder | undefined): TicketMessage | Row | undefined {
  const {
    ticket_id: _,
    role: given,
    text,
    public: visible = true,
    private: hidden = false,
    at: written,
    ...fields
  } = value;
  if (text === undefined) return undefined;
  const role = Object.entries(ROLES).find(([, words]) => words.has(wordOf(given)))?.[0];
  if (role === "system") return undefined;
  if (!role) return badRow(place, "file.unknown_role", { name: shown(given) });
  const flags = [isNoteBy(visible, "public"), isNoteBy(hidden, "private")];
  if (flags.includes(undefined))
    return badRow(place, "file.unknown_public", { name: shown(flags[0] === undefined ? visible : hidden) });
  const at = written === undefined ? undefined : timeIn(String(written), order);
  if (written !== undefined && isAmbiguous(String(written)) && !order)
    throw fileFault("file.ambiguous_date", { name: shown(written), field: place });
  if (written !== undefined && !at) return badRow(place, "file.unknown_time", { name: shown(written) });
  return {
    place,
    role: flags.includes(true) ? "note" : (role as Turn["role"]),
    text: String(text),
    at,
    fields,
  };
}

/** Within one minute a sheet may give no order, and then the customer's message came before the answer to it. */
const inTime = (a: TicketMessage, b: TicketMessage): number =>
  Date.parse(a.at as string) - Date.parse(b.at as string) ||
  Number(a.role !== "customer") - Number(b.role !== "customer");

/** The checks in a table that has one row for each message, in any order. A ticket with a bad row gives only its error. */
export function* checksInMessages(rows: Row[], dates: DateOrder | undefined): Generator<Row> {
  const tickets = new Map<string, MessageRow[]>();
  for (const row of rows) {
    const id = "value" in row && isObject(row.value) ? String(row.value.ticket_id ?? "").trim() : "";
    if (id) (tickets.get(id) ?? (tickets.set(id, []).get(id) as MessageRow[])).push(row as MessageRow);
    else yield "error" in row ? row : badRow(row.place, "file.no_ticket");
  }
  const all = [...tickets.values()].flat();
  if (all.length > 0 && all.every(({ value }) => value.role === undefined)) throw fileFault("file.no_roles");
  const order = dates ?? orderShownBy(all.map(({ value }) => String(value.at ?? "")));
  const read = Array.from(tickets, ([id, own]) => ({ id, found: own.flatMap((row) => messageIn(row, order) ?? []) }));
  for (const { id, found } of read) {
    const messages = found.filter((each) => "role" in each);
    const tags = [...new Set(messages.flatMap(({ fields }) => fields.tags ?? []))];
    if (tags.length > 0) for (const { fields } of messages) fields.tags ??= tags.map(String);
    if (messages.length < found.length) yield* found.filter((each) => "error" in each);
    else yield* checksOf(id, messages.every(({ at }) => at) ? messages.sort(inTime) : messages);
  }
}
