import type { Source } from "../contracts/check-request.ts";
import { isDeeperThan, isObject, type Leaf, parseJson } from "../contracts/json.ts";
import { memoized } from "../memoized.ts";
import { isMissingValue } from "../text/missing-value.ts";
import { withOrdinaryCharacters } from "../text/plain.ts";
import { wordsOfName } from "../text/tokens.ts";
import type { Ticket } from "./ticket.ts";

export const CONTEXT_ID = "customer_context";

export interface Field {
  key: string;
  /** The key as words: `refundStatus` is "refund status". */
  name: string;
  value: Leaf["value"];
}

/** One object of the context, or of a source that is JSON, with its plain fields. */
export interface DataRecord {
  source_id: string;
  /** The keys that lead to the object, as words. */
  name: string;
  fields: Field[];
  /** True under a key such as `history`: what was said is no record of what was done. */
  isConversation: boolean;
}

const CONVERSATION = /\b(?:messages?|conversation|transcript|chat)\b|^history\b|переписк|сообщени/;

/** n8n and spreadsheets send every value as text, a flag and a gap too. */
function meantBy(value: Leaf["value"]): Leaf["value"] {
  if (typeof value !== "string") return value;
  if (/^\s*(?:true|истина)\s*$/i.test(value)) return true;
  if (/^\s*(?:false|ложь)\s*$/i.test(value)) return false;
  return isMissingValue(value) ? null : withOrdinaryCharacters(value);
}

function collect(value: unknown, name: string, source_id: string, records: DataRecord[]): void {
  const fields: Field[] = [];
  records.push({ source_id, name, fields, isConversation: CONVERSATION.test(name) });
  for (const [key, child] of isObject(value) ? Object.entries(value) : [["", value] as const]) {
    const words = wordsOfName(key);
    for (const item of Array.isArray(child) ? child.flat(Number.POSITIVE_INFINITY) : [child]) {
      if (isObject(item)) collect(item, `${name} ${words}`.trim(), source_id, records);
      else if (CONVERSATION.test(words) && !/error|status/.test(words))
        records.push({ source_id, name: words, fields: [{ key, name: words, value: item }], isConversation: true });
      else fields.push({ key, name: words, value: meantBy(item) });
    }
  }
}

const LARGEST_RECORD_DEPTH = 64;

/** The data in a source that is a JSON object or list, such as a tool's result. */
export function dataOf(source: Source): unknown {
  const data = /^\s*[[{]/.test(source.text) ? parseJson(source.text) : undefined;
  return isDeeperThan(data, LARGEST_RECORD_DEPTH) ? undefined : data;
}

export const recordsOf = memoized((ticket: Ticket): DataRecord[] => {
  const all: DataRecord[] = [];
  collect(ticket.context, "", CONTEXT_ID, all);
  for (const source of ticket.sources) {
    const data = dataOf(source);
    if (data !== undefined) collect(data, "", source.source_id, all);
  }
  return all.filter(({ fields }) => fields.length > 0);
});

/** Every field of the customer's context, named by its whole path. */
export const contextFields = (ticket: Ticket): Field[] =>
  recordsOf(ticket)
    .filter(({ source_id }) => source_id === CONTEXT_ID)
    .flatMap((record) => record.fields.map((field) => ({ ...field, name: `${record.name} ${field.name}`.trim() })));
