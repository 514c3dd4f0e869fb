import { memoized } from "../../shared/basics/memoized.ts";
import { blanked, type Span } from "../../shared/basics/span.ts";
import type { Source } from "../../shared/domain/check-request.ts";
import type { Citation } from "../../shared/domain/issue.ts";
import type { Profile } from "../../shared/domain/profile.ts";
import type { Masked } from "../../shared/domain/text.ts";
import type { Masker } from "../../shared/reading/sensitive/mask.ts";
import { toPlain } from "../../shared/reading/text/plain.ts";
import { type Quantity, quantitiesIn } from "../../shared/reading/text/quantities.ts";
import { piecesOfSentence, sentenceSpans } from "../../shared/reading/text/sentence-ends.ts";
import { readTables, type TableRow } from "../../shared/reading/text/tables.ts";
import { quantitiesOfField } from "../../shared/reading/ticket/amounts.ts";
import type { Field } from "../../shared/reading/ticket/records.ts";
import { type DataRecord, dataOf, fieldGroupsOf, recordsOf } from "../../shared/reading/ticket/records.ts";
import type { Ticket } from "../../shared/reading/ticket/ticket.ts";

/** One piece of evidence that the model can cite by its number. */
export interface Line extends Citation {
  number: number;
  /** `planned` is what the caller will do along with the reply. */
  kind: "customer" | "agent" | "note" | "record" | "planned" | "source";
  /** The quote as the model sees it. */
  shown: Masked;
  source?: Source;
  record?: DataRecord;
  /** Those of the record's fields that the line shows. */
  fields?: Field[];
}

type Unnumbered = Omit<Line, "number">;
type Words = Pick<Line, "quote" | "shown">;

const wordsOf = (quote: string, masker: Masker): Words => ({ quote, shown: masker.text(quote) });

/** A text's sentences. A table gives one piece for each row, with its column's header before each cell. */
function piecesOf(text: string, masker: Masker): Words[] {
  const cut = masker.cutter(text);
  const { rows, lines } = readTables(text);
  const told = ({ cells, header }: TableRow, read: (span: Span) => string): string =>
    cells
      .map((cell, i) =>
        [header[i], cell]
          .map((span) => span && read(span).trim())
          .filter(Boolean)
          .join(": "),
      )
      .join("; ");
  return [
    ...sentenceSpans(blanked(text, lines))
      .flatMap((whole) =>
        piecesOfSentence(text.slice(...whole)).map((piece) => piece.map((at) => whole[0] + at) as Span),
      )
      .map((span) => ({ span, quote: text.slice(...span), shown: cut(span) })),
    ...rows.map((row) => ({
      span: row.span,
      quote: told(row, (span) => text.slice(...span)),
      shown: told(row, cut) as Masked,
    })),
  ]
    .sort((a, b) => a.span[0] - b.span[0])
    .map(({ quote, shown }) => ({ quote, shown }));
}

function recordLines(record: DataRecord, { sources }: Ticket, masker: Masker): Unnumbered[] {
  return fieldGroupsOf(record).map((fields) => {
    const told = fields.map(({ key, written }) => `${key}=${written}`).join(", ");
    return {
      kind: record.isConversation ? "customer" : "record",
      source_id: record.source_id,
      source: sources.find(({ source_id }) => source_id === record.source_id),
      record,
      fields,
      ...wordsOf(record.path ? `${record.path}: ${told}` : told, masker),
    };
  });
}

/** What the profile allows with no source, told as one, so that the model can cite it. */
function policySource({ allow, goodwill_limit }: Profile): Source {
  const own = [...allow.links, ...allow.contacts];
  const lines = [
    ...(own.length > 0 ? [`The company's own links and contacts: ${own.join(", ")}`] : []),
    ...(goodwill_limit > 0
      ? [`An agent may give a credit of up to ${goodwill_limit} with no record or approval.`]
      : []),
  ];
  return { source_id: "policy", text: lines.join("\n") };
}

/** All that a draft may rest on, numbered from `first`: the conversation, the records, then the sources. */
export function evidenceOf(
  ticket: Ticket,
  actions: readonly string[],
  profile: Profile,
  masker: Masker,
  first: number,
): Line[] {
  const { history, message } = ticket;
  const isInHistory = history.findLast(({ role }) => role === "customer")?.text === message;
  const turns = [...history, ...(isInHistory || !message ? [] : [{ role: "customer", text: message } as const])];
  const prose = [...ticket.sources.filter((source) => dataOf(source) === undefined), policySource(profile)];
  const lines: Unnumbered[] = [
    ...turns.map(({ role, text }) => ({ kind: role, source_id: role, ...wordsOf(toPlain(text).text.trim(), masker) })),
    ...recordsOf(ticket).flatMap((record) => recordLines(record, ticket, masker)),
    ...actions.map((action) => ({
      kind: "planned" as const,
      source_id: "actions",
      ...wordsOf(`done along with this reply: ${action}`, masker),
    })),
    ...prose.flatMap((source) =>
      piecesOf(toPlain(source.text).text, masker).map((words) => ({
        kind: "source" as const,
        source_id: source.source_id,
        source,
        ...words,
      })),
    ),
  ];
  return lines.map((line, i) => ({ ...line, number: first + i }));
}

export const quantitiesOf = memoized(({ fields, quote }: Line): Quantity[] =>
  fields ? fields.flatMap(quantitiesOfField) : quantitiesIn(quote),
);

/** True for what the company holds to be so now, as against a customer's words or a deprecated source. */
export const isCompanys = ({ kind, source }: Line): boolean => kind !== "customer" && !source?.deprecated;

/** A verdict shows this many of the lines that were cited for one thing. */
export const MOST_CITATIONS = 10;
