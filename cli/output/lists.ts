import { printable } from "./printable.ts";

type Row = (string | number)[];

const cellsOf = (row: Row): string[] => row.map((cell) => printable(String(cell)));

/** A header and its rows, as columns that line up. */
export function showTable(header: string[], rows: Row[]): string {
  const cells = [header, ...rows].map(cellsOf);
  const widths = header.map((_, i) => Math.max(...cells.map((row) => row[i]?.length ?? 0)));
  return cells.map((row) => `  ${row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join("  ")}`.trimEnd()).join("\n");
}

/** A script takes every line of a list for a row, so in a pipe or a file the header goes to standard error. */
export function printHeader(line: string): void {
  (process.stdout.isTTY ? process.stdout : process.stderr).write(`${line}\n`);
}

/** A list that scripts read too. A terminal gets a table, and a pipe or a file gets rows with tabs between the cells. */
export function printList(header: string[], rows: Row[]): void {
  if (rows.length === 0) return;
  if (process.stdout.isTTY) {
    console.log(showTable(header, rows));
    return;
  }
  printHeader(header.join("\t"));
  for (const row of rows) console.log(cellsOf(row).join("\t").trimEnd());
}

/** The first few lines of a list under their header, and where the rest are. */
export function firstOf(header: string, lines: string[], most: number, whereElse: string): string[] {
  if (lines.length === 0) return [];
  const rest = lines.length > most ? [`… and ${lines.length - most} more, ${whereElse}.`] : [];
  return [header, ...lines.slice(0, most), ...rest].map((line) => `  ${printable(line)}`);
}
