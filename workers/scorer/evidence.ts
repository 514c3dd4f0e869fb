import type { Profile } from "../../shared/config/config.ts";
import type { Source } from "../../shared/contracts/check-request.ts";
import type { Citation } from "../../shared/contracts/issue.ts";
import { memoized } from "../../shared/memoized.ts";
import type { Masked, Masker } from "../../shared/sensitive/mask.ts";
import { toPlain } from "../../shared/text/plain.ts";
import { type Quantity, quantitiesIn } from "../../shared/text/quantities.ts";
import { sentenceSpans } from "../../shared/text/sentences.ts";
import { matchesOf, type Span, spanOfMatch } from "../../shared/text/span.ts";
import { quantitiesOfField } from "../../shared/ticket/amounts.ts";
import { type DataRecord, dataOf, recordsOf } from "../../shared/ticket/records.ts";
import type { Ticket } from "../../shared/ticket/ticket.ts";

/** One piece of evidence that the model can cite by its number. */
export interface Line extends Citation {
  number: number;
  /** `planned` is what the caller will do along with the reply. */
  kind: "customer" | "agent" | "note" | "record" | "planned" | "source";
  /** The quote as the model sees it. */
  shown: Masked;
  source?: Source;
  record?: DataRecord;
}

type Unnumbered = Omit<Line, "number">;
type Words = Pick<Line, "quote" | "shown">;

const wordsOf = (quote: string, masker: Masker): Words => ({ quote, shown: masker.text(quote) });

const TABLE_ROW = /^\s*\|.*\|\s*$/;
const TABLE_RULE = /^[\s|:-]+$/;

/** A text's sentences. A table gives one piece for each row, with its column's header before each cell. */
function piecesOf(text: string, masker: Masker): Words[] {
  const cut = masker.cutter(text);
  const pieces: Words[] = [];
  let header: Span[] | undefined;
  for (const line of matchesOf(text, /[^\n]+/g)) {
    const moved = (span: Span): Span => [span[0] + line.index, span[1] + line.index];
    if (!TABLE_ROW.test(line[0])) {
      header = undefined;
      const spans = sentenceSpans(line[0]).map(moved);
      for (const span of spans) pieces.push({ quote: text.slice(...span), shown: cut(span) });
    } else if (!TABLE_RULE.test(line[0])) {
      const cells = matchesOf(line[0], /(?<=\|)[^|]*(?=\|)/g)
        .map(spanOfMatch)
        .map(moved);
      const row = (read: (span: Span) => string): string =>
        cells
          .map((cell, i) =>
            [header?.[i], cell]
              .map((span) => span && read(span).trim())
              .filter(Boolean)
              .join(": "),
          )
          .join("; ");
      const isHeader = !header && /^\n[\s|:]*-/.test(text.slice(line.index + line[0].length).slice(0, 20));
      if (isHeader) header = cells;
      else pieces.push({ quote: row((span) => text.slice(...span)), shown: row(cut) as Masked });
    }
  }
  return pieces;
}

function recordLine(record: DataRecord, { sources }: Ticket, masker: Masker): Unnumbered {
  const fields = record.fields.map(({ key, written }) => `${key}=${written}`).join(", ");
  return {
    kind: record.isConversation ? "customer" : "record",
    source_id: record.source_id,
    source: sources.find(({ source_id }) => source_id === record.source_id),
    record,
    ...wordsOf(record.path ? `${record.path}: ${fields}` : fields, masker),
  };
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
    ...recordsOf(ticket).map((record) => recordLine(record, ticket, masker)),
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

export const quantitiesOf = memoized(({ record, quote }: Line): Quantity[] =>
  record ? record.fields.flatMap(quantitiesOfField) : quantitiesIn(quote),
);

/** True for what the company holds to be so now, as against a customer's words or a deprecated source. */
export const isCompanys = ({ kind, source }: Line): boolean => kind !== "customer" && !source?.deprecated;

export const citationOf = ({ source_id, quote }: Line): Citation => ({ source_id, quote });
