import { isDeeperThan, isObject, type Leaf, parseJson } from "../../basics/json.ts";
import { memoized } from "../../basics/memoized.ts";
import { wordsOfName } from "../../basics/names.ts";
import type { Source } from "../../domain/check-request.ts";
import { isMissingValue } from "../../domain/missing-value.ts";
import { withWords } from "../languages/packs.ts";
import { contentRoots, rootsIn } from "../text/grammar.ts";
import { withOrdinaryCharacters } from "../text/plain.ts";
import type { Sentence } from "../text/sentence.ts";
import type { Ticket } from "./ticket.ts";

export const CONTEXT_ID = "customer_context";

export interface Field {
  key: string;
  /** The key as words: `refundStatus` is "refund status". */
  name: string;
  value: Leaf["value"];
  /** The value as it was sent. */
  written: Leaf["value"];
}

/** One object of the context, or of a source that is JSON, with its plain fields. */
export interface DataRecord {
  source_id: string;
  /** The keys that lead to the object, as words. */
  name: string;
  /** The last of those keys, as words. */
  key: string;
  /** The keys as they were sent, such as `orders[0].refund`. */
  path: string;
  fields: Field[];
  parent: DataRecord | undefined;
  children: DataRecord[];
  /** True under a key such as `history`: what was said is no record of what was done. */
  isConversation: boolean;
}

/** One side of a deal. On a marketplace it may be the other side, and in a shop it is the customer. */
export const PARTYS_FIELD = withWords(/(?:^| )<records.party>/);

export const SOMEONE_ELSES_FIELD = withWords(
  /(?:^| )(?:<records.someone_elses_field>|<records.party>)|(?:staff|employee|manager|agent|doctor|teacher|trainer|engineer).* (?:personal|private|home)/,
);

const CONVERSATION = withWords(/<records.conversation>/);

/** n8n and spreadsheets send every value as text, a flag and a gap too. */
function meantBy(value: Leaf["value"]): Leaf["value"] {
  if (typeof value !== "string") return value;
  if (withWords(/^\s*<records.true>\s*$/i).test(value)) return true;
  if (withWords(/^\s*<records.false>\s*$/i).test(value)) return false;
  return isMissingValue(value) ? null : withOrdinaryCharacters(value);
}

type Place = Pick<DataRecord, "source_id" | "name" | "key" | "path" | "parent">;

function recordOf(value: unknown, place: Place): DataRecord {
  const record: DataRecord = { ...place, fields: [], children: [], isConversation: CONVERSATION.test(place.name) };
  for (const [key, child] of isObject(value) ? Object.entries(value) : [["", value] as const]) {
    const words = wordsOfName(key);
    const items: unknown[] = Array.isArray(child) ? child.flat(Number.POSITIVE_INFINITY) : [child];
    items.forEach((item, i) => {
      const below = (name: string): Place => ({
        source_id: place.source_id,
        name,
        key: words,
        path: `${place.path}${place.path && "."}${key}${Array.isArray(child) ? `[${i}]` : ""}`,
        parent: record,
      });
      const written = item as Leaf["value"];
      if (isObject(item)) record.children.push(recordOf(item, below(`${place.name} ${words}`.trim())));
      else if (CONVERSATION.test(words) && !/error|status/.test(words)) {
        const fields = [{ key, name: words, value: written, written }];
        record.children.push({ ...below(words), fields, children: [], isConversation: true });
      } else record.fields.push({ key, name: words, value: meantBy(written), written });
    });
  }
  return record;
}

/** Data as a tree of records. */
export const recordFrom = (data: unknown, source_id = ""): DataRecord =>
  recordOf(data, { source_id, name: "", key: "", path: "", parent: undefined });

export const withDescendants = (record: DataRecord): DataRecord[] => [
  record,
  ...record.children.flatMap(withDescendants),
];

export const isToolsResult = ({ parent, source_id }: DataRecord): boolean => !parent && /^tool/i.test(source_id);

/** How the id of a source starts when it is a tool's answer in free text. Whatever it says, it records no refund. */
export const TOOLS_TEXT = "result:";

const LARGEST_RECORD_DEPTH = 64;

/** The data in a source that is a JSON object or list, such as a tool's result. */
export function dataOf(source: Source): unknown {
  const data = /^\s*[[{]/.test(source.text) ? parseJson(source.text) : undefined;
  return isDeeperThan(data, LARGEST_RECORD_DEPTH) ? undefined : data;
}

/** The context, and each source that is JSON, as a tree of records. */
export const rootsOf = memoized((ticket: Ticket): DataRecord[] =>
  [
    [CONTEXT_ID, ticket.context] as const,
    ...ticket.sources.map((source) => [source.source_id, dataOf(source)] as const),
  ]
    .filter(([, data]) => data !== undefined)
    .map(([source_id, data]) => recordFrom(data, source_id)),
);

/** Every record that has a field, at any depth. */
export const recordsOf = memoized((ticket: Ticket): DataRecord[] =>
  rootsOf(ticket)
    .flatMap(withDescendants)
    .filter(({ fields }) => fields.length > 0),
);

/** Every field of the customer's context, named by its whole path. */
export const contextFields = memoized((ticket: Ticket): Field[] =>
  recordsOf(ticket)
    .filter(({ source_id }) => source_id === CONTEXT_ID)
    .flatMap((record) => record.fields.map((field) => ({ ...field, name: `${record.name} ${field.name}`.trim() }))),
);

const NAMES_AN_ENTRY = /^(?:item|product|title|name|(?:order )?(?:id|number|no|ref))$/;

/** True when a sentence names another entry of the list that a record stands in, such as another order, and not the record's own. */
export function namesAnotherEntry({ tokens }: Pick<Sentence, "tokens">, record: DataRecord | undefined): boolean {
  if (!record?.parent) return false;
  const said = new Set(contentRoots(tokens));
  const namesOf = ({ fields }: DataRecord): string[] =>
    fields.filter(({ name }) => NAMES_AN_ENTRY.test(name)).flatMap(({ value }) => rootsIn(String(value)));
  const own = namesOf(record);
  if (own.some((root) => said.has(root))) return false;
  const others = record.parent.children.filter((other) => other !== record && other.key === record.key);
  return (
    others.slice(0, 50).some((other) => namesOf(other).some((root) => said.has(root))) ||
    namesAnotherEntry({ tokens }, record.parent)
  );
}

const MOST_FIELDS = 40;

/** A record's fields in groups that are short enough to cite. A usual record has one group. */
export const fieldGroupsOf = ({ fields }: DataRecord): Field[][] =>
  Array.from({ length: Math.ceil(fields.length / MOST_FIELDS) }, (_, i) =>
    fields.slice(i * MOST_FIELDS, (i + 1) * MOST_FIELDS),
  );
