import type { Source } from "../../shared/domain/check-request.ts";
import type { Masked } from "../../shared/domain/text.ts";
import { type MaskedData, type Masker, maskedJson } from "../../shared/reading/sensitive/mask.ts";
import { rootsIn } from "../../shared/reading/text/grammar.ts";
import type { CaseFile } from "./case-file.ts";
import type { Line } from "./evidence.ts";

export interface Request {
  text: Masked;
  /** The evidence for which the model's context had no room. */
  leftOut: Line[];
}

export const isTurn = ({ kind, record }: Line): boolean => ["customer", "agent", "note"].includes(kind) && !record;

const byNumber = (lines: Line[], show = (line: Line): MaskedData => line.shown): MaskedData =>
  Object.fromEntries(lines.map((line) => [line.number, show(line)]));

function sourceView(
  { source_id, title, url, internal, deprecated }: Source,
  lines: Line[],
  masker: Masker,
): MaskedData {
  return {
    title: masker.text(title ?? source_id),
    url: url && masker.text(url),
    internal: internal || undefined,
    deprecated: deprecated || undefined,
    lines: byNumber(lines),
  };
}

function render(file: CaseFile, lines: Line[]): Masked {
  const { draft, sentences, masker, questions, unproven, today } = file;
  const cut = masker.cutter(draft.plain.text);
  const bySource = new Map<Source, Line[]>();
  for (const line of lines) if (line.source) bySource.get(line.source)?.push(line) ?? bySource.set(line.source, [line]);
  const quoted = draft.sentences.filter(({ region }) => region === "quoted").map(({ span }) => cut(span));
  const weekday = new Date(today).toLocaleDateString("en", { weekday: "long", timeZone: "UTC" });
  return maskedJson({
    today: masker.text(`${today}, ${weekday}`),
    conversation: byNumber(lines.filter(isTurn), ({ kind, shown }) => ({ [kind]: shown })),
    records: byNumber(lines.filter((line) => !line.source && !isTurn(line))),
    sources: Array.from(bySource, ([source, own]) => sourceView(source, own, masker)),
    draft: Object.fromEntries(sentences.map(({ span }, i) => [i + 1, cut(span)])),
    quoted_below_the_draft: quoted.length > 0 ? quoted : undefined,
    unproven: [...new Set(unproven.map(({ n }) => n))].sort((a, b) => a - b),
    questions: Object.fromEntries(questions.map(({ id, text }) => [id, masker.text(text)])),
  });
}

/** The lines that share most with the draft and the customer's message, for their length, come first. */
function byRelevance(lines: Line[], { draft, ticket }: CaseFile): Line[] {
  const wanted = new Set(rootsIn(`${ticket.message} ${draft.plain.text}`));
  const scored = lines.map((line) => {
    const roots = [...new Set(rootsIn(line.quote))];
    return { line, score: roots.filter((root) => wanted.has(root)).length / Math.sqrt(roots.length + 3) };
  });
  return scored.sort((a, b) => b.score - a.score).map(({ line }) => line);
}

/** The share of the free room that earlier messages may take. */
const FOR_HISTORY = 0.25;

/** What a line's number, quotes and role add to its size. */
const LINE_OVERHEAD = 24;

/**
 * The ticket as the model sees it: one JSON object, so that no text in it can pose as an instruction. When it is larger
 * than `room` characters, old messages and the least relevant evidence are left out. The draft and the customer's
 * latest message never are.
 */
export function requestOf(file: CaseFile, room: number): Request {
  const { evidence, masker } = file;
  const whole = render(file, evidence);
  if (whole.length <= room) return { text: whole, leftOut: [] };

  const turns = evidence.filter(isTurn).reverse();
  const kept = new Set(turns.filter(({ kind }) => kind === "customer").slice(0, 1));
  const opened = new Set<Source | undefined>([undefined]);
  let left = room - render(file, [...kept]).length;
  const keep = (line: Line, reserve: number): boolean => {
    const heading = line.source && !opened.has(line.source) ? maskedJson(sourceView(line.source, [], masker)) : "";
    const size = kept.has(line) ? 0 : maskedJson(line.shown).length + heading.length + LINE_OVERHEAD;
    if (left - size < reserve) return false;
    left -= size;
    kept.add(line);
    opened.add(line.source);
    return true;
  };
  const forTheRest = left * (1 - FOR_HISTORY);
  for (const turn of turns) if (!keep(turn, forTheRest)) break;
  for (const line of byRelevance(
    evidence.filter((line) => !isTurn(line)),
    file,
  ))
    keep(line, 0);
  return {
    text: render(
      file,
      evidence.filter((line) => kept.has(line)),
    ),
    leftOut: evidence.filter((line) => !kept.has(line)),
  };
}
