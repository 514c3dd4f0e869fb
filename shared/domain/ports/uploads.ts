import type { JsonObject } from "../../basics/json.ts";

export const UPLOAD_LIMITS = {
  file_bytes: 10_000_000,
  request_bytes: 50_000_000,
  /** Of one profile's knowledge base. */
  files: 1000,
  characters: 5_000_000,
  /** Of a sheet. */
  rows: 20_000,
  columns: 200,
  replies: 2000,
  reading_ms: 20_000,
} as const;

export interface UploadedFile {
  name: string;
  bytes: Uint8Array;
}

/** Which sheet of a workbook was read, and which were not. */
export interface SheetNames {
  read: string;
  others: string[];
}

/** A sheet's cells, or a JSON file's values, each with its place or its error. */
export type SheetContent =
  { table: unknown[][]; sheets?: SheetNames } | { values: { place: string; value?: unknown; error?: string }[] };

/** Each method rejects with an InputError that says what is wrong with the file. No file can hold up or end the process. */
export interface ReadUpload {
  articles(file: UploadedFile): Promise<(JsonObject & { text: string })[]>;
  sheet(file: UploadedFile, encoding: string): Promise<SheetContent>;
}
