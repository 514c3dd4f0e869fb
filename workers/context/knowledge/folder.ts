import { readdirSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import type { Source } from "../../../shared/domain/check-request.ts";
import { InputError } from "../../../shared/domain/input-error.ts";
import { readBytes } from "../../../shared/policy/files.ts";
import { type Document, documentsIn, KINDS, readMarkdown } from "./formats.ts";

export type Article = Source & Pick<Document, "keywords">;

export interface Folder {
  articles: Article[];
  files: string[];
  /** One sentence for each file that gave no text. */
  skipped: string[];
}

/** An editor's bin, such as .trash, holds articles that were withdrawn. Word keeps a lock file beside an open one. */
const HIDDEN = /(?:^|[/\\])(?:\.|~\$)/;
const isMarkdown = (file: string): boolean => /\.(?:md|markdown)$/i.test(file);

/** The articles of some files. Each is named by its file, with no extension unless another file has taken that name. */
export function articlesOf(files: [file: string, documents: Document[]][]): Article[] {
  const taken = new Set<string>();
  return files.flatMap(([file, documents]) => {
    const whole = file.replaceAll("\\", "/");
    const short = whole.replace(/\.\w+$/, "");
    const name = taken.has(short) ? whole : short;
    taken.add(name);
    return documents.map(({ part, ...document }) => ({
      source_id: (part ? `${name}/${part}` : name).slice(0, 500),
      ...document,
    }));
  });
}

/** Throws an InputError at once for a folder with nothing to read, or for bad front matter. The other formats take longer. */
export function readFolder(root: string): Promise<Folder> {
  const refusal = (fault: string): InputError =>
    new InputError("invalid_config", `context.knowledge_base names ${root}, which ${fault}`);
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw refusal("is not a folder.");
  const files = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((file) => !HIDDEN.test(file) && !statSync(join(root, file), { throwIfNoEntry: false })?.isDirectory())
    .sort();
  if (!files.some((file) => KINDS.includes(extname(file).toLowerCase())))
    throw refusal(`holds no file of these kinds: ${KINDS.join(", ")}.`);
  for (const path of files.filter(isMarkdown).map((file) => join(root, file))) readMarkdown(readBytes(path), path);

  return (async () => {
    const read: [string, Document[]][] = [];
    const skipped: string[] = [];
    for (const file of files) {
      const path = join(root, file);
      try {
        read.push([file, await documentsIn(readBytes(path), path)]);
      } catch (error) {
        skipped.push(`${path} gave no text. ${(error as Error).message}`);
      }
    }
    return { articles: articlesOf(read), files: read.map(([file]) => file), skipped };
  })();
}
