import { memoized } from "../../basics/memoized.ts";
import { wordsOfName } from "../../basics/names.ts";
import { blanked, type Span } from "../../basics/span.ts";
import { agrees } from "../text/agreement.ts";
import { contentRoots, rootsIn } from "../text/grammar.ts";
import { toPlain } from "../text/plain.ts";
import { type Quantity, quantitiesIn } from "../text/quantities.ts";
import type { Sentence } from "../text/sentence.ts";
import { readTables } from "../text/tables.ts";
import { quantitiesOfField } from "./amounts.ts";
import { recordsOf } from "./records.ts";
import { customerTexts, type Ticket } from "./ticket.ts";

/** A cell as one of a line of like values: a column's, named by its row, or a row's, named by its column. */
interface Entry {
  name: string[];
  figures: Quantity[];
  /** The words that say what its figures count: the cell's own, its column's and its row's. */
  labels: string[];
  source_id: string;
  quote: string;
}

interface Tables {
  series: Entry[][];
  /** The figures that stand outside any table. */
  others: Quantity[];
  /** The words of the records' values, and of the customer's messages. */
  recorded: Set<string>;
  said: Set<string>;
  /** The plain numbers in the customer's messages. */
  counts: number[];
}

const MOST_ROWS = 200;

const tablesOf = memoized((ticket: Ticket): Tables | undefined => {
  const read = ticket.sources
    .filter(({ deprecated }) => !deprecated)
    .map(({ source_id, text }) => ({ source_id, text: toPlain(text).text }))
    .map((source) => ({ ...source, ...readTables(source.text) }));
  if (read.every(({ rows }) => rows.length === 0)) return undefined;
  const series = new Map<string, Entry[]>();
  for (const { source_id, text, rows } of read) {
    for (const { span, cells, header } of rows.slice(0, MOST_ROWS)) {
      const add = (key: string, name: Span | undefined, cell: Span, column: number): void => {
        const entry = {
          // What stands in brackets, as in "Standard (by post)", is no part of the name.
          name: rootsIn(text.slice(...(name ?? [0, 0])).replace(/(?<=\S *)\([^)]*\)/, "")),
          figures: quantitiesIn(text.slice(...cell)),
          labels: [cell, header[column], cells[0]].flatMap((part) => rootsIn(text.slice(...(part ?? [0, 0])))),
          source_id,
          quote: text.slice(...span).trim(),
        };
        series.set(key, [...(series.get(key) ?? []), entry]);
      };
      cells.forEach((cell, column) => {
        add(`${source_id} ${header[0]} column ${column}`, cells[0], cell, column);
        if (column > 0) add(`${source_id} row ${span}`, header[column], cell, column);
      });
    }
  }
  const fields = recordsOf(ticket).flatMap((record) => record.fields);
  return {
    series: [...series.values()],
    others: [
      ...read.flatMap(({ text, lines }) => quantitiesIn(blanked(text, lines))),
      ...fields.flatMap(quantitiesOfField),
    ],
    recorded: new Set(fields.flatMap(({ value }) => rootsIn(wordsOfName(String(value))))),
    said: new Set(customerTexts(ticket).flatMap(rootsIn)),
    counts: customerTexts(ticket)
      .flatMap((text) => quantitiesIn(text))
      .flatMap(({ unit, value }) => (unit === "" ? [value] : [])),
  };
});

/**
 * A figure from a table belongs to its row and column. This gives the row that the draft speaks of, when the figure
 * stands only in another: the draft or the customer's record names one plan, and the price is that of a plan which
 * nobody named.
 */
export function rowThatDiffers(
  figure: Quantity,
  draft: Sentence[],
  ticket: Ticket,
): Pick<Entry, "source_id" | "quote"> | undefined {
  const tables = figure.unit === "" && !figure.noun ? undefined : tablesOf(ticket);
  if (!tables || tables.others.some((known) => known.unit === figure.unit && agrees(figure, known))) return undefined;
  const written = new Set(draft.flatMap(({ tokens }) => contentRoots(tokens)));
  const stated = draft.flatMap(({ text }) => quantitiesIn(text));
  // The customer's "four shirts" are not the 4 in a column of days.
  const [counted] = figure.noun && tables.counts.includes(figure.value) ? rootsIn(figure.noun) : [];
  const holds = ({ figures, labels }: Entry): boolean =>
    figures.some((known) => agrees(figure, known)) && (!counted || labels.includes(counted));

  function rivalIn(entries: Entry[]): Entry | undefined {
    // A name with a number in it is a range, such as "up to 5 kg", and words cannot tell whether a case falls in it.
    if (entries.some(({ name }) => name.length === 0 || name.some((root) => /\d/.test(root)))) return undefined;
    const isCommon = (root: string): boolean => entries.every(({ name }) => name.includes(root));
    const ownWords = ({ name }: Entry): string[] => name.filter((root) => !isCommon(root));
    const isHinted = (words: Set<string>): boolean =>
      entries.filter(holds).some((entry) => ownWords(entry).some((root) => words.has(root)));
    const namedIn = (words: Set<string>): Entry | undefined =>
      entries.find(
        (entry) =>
          ownWords(entry).length > 0 &&
          ownWords(entry).every((root) => words.has(root)) &&
          entry.figures.some(({ unit }) => unit === figure.unit) &&
          !entry.figures.some((known) => stated.some((own) => agrees(own, known))),
      );
    if (isHinted(written)) return undefined;
    return (
      namedIn(written) ??
      (tables && !isHinted(tables.recorded) && !isHinted(tables.said) ? namedIn(tables.recorded) : undefined)
    );
  }

  const holding = tables.series.filter((entries) => entries.some(holds));
  const rivals = new Map(holding.map((entries) => [entries, rivalIn(entries)]));
  // The figure may stand in several cells. One that has no rival in its row or column is enough to bear it out.
  const rows = new Set(holding.flatMap((entries) => entries.filter(holds).map(({ quote }) => quote)));
  const rivalFor = (row: string): Entry | undefined =>
    holding
      .filter((entries) => entries.some((entry) => entry.quote === row && holds(entry)))
      .map((entries) => rivals.get(entries))
      .find(Boolean);
  return [...rows].every(rivalFor) ? rivalFor([...rows][0] ?? "") : undefined;
}
