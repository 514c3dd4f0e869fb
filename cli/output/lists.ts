import { printable } from "./printable.ts";

/** Rows of cells as columns that line up. */
export function showTable(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths = cells[0]?.map((_, i) => Math.max(...cells.map((row) => row[i]?.length ?? 0))) ?? [];
  return cells.map((row) => `  ${row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join("  ")}`.trimEnd()).join("\n");
}

/** The first few lines of a list, and where the rest are. */
export const firstOf = (lines: string[], most: number, whereElse: string): string[] =>
  lines.length > most ? [...lines.slice(0, most), `  … and ${lines.length - most} more, ${whereElse}.`] : lines;
