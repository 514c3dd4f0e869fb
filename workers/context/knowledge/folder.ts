import { readdirSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import type { Source } from "../../../shared/domain/check-request.ts";
import { InputError } from "../../../shared/domain/input-error.ts";
import { type Document, READERS, readMarkdown } from "./formats.ts";

export type Article = Source & Pick<Document, "keywords">;

export interface Folder {
  articles: Article[];
  /** One sentence for each file that gave no text. */
  skipped: string[];
}

/** An editor's bin, such as .trash, holds articles that were withdrawn. Word keeps a lock file beside an open one. */
const HIDDEN = /(?:^|[/\\])(?:\.|~\$)/;
const isMarkdown = (file: string): boolean => /\.(?:md|markdown)$/i.test(file);
const readerOf = (file: string): (typeof READERS)[string] => READERS[extname(file).toLowerCase()];

const KINDS = [".md", ...Object.keys(READERS)].join(", ");

/** Throws an InputError at once for a folder with nothing to read, or for bad front matter. The other formats take longer. */
export function readFolder(root: string): Promise<Folder> {
  const refusal = (fault: string): InputError =>
    new InputError("invalid_config", `context.knowledge_base names ${root}, which ${fault}`);
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw refusal("is not a folder.");
  const files = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((file) => !HIDDEN.test(file) && !statSync(join(root, file), { throwIfNoEntry: false })?.isDirectory())
    .sort();
  if (!files.some((file) => isMarkdown(file) || readerOf(file)))
    throw refusal(`holds no file of these kinds: ${KINDS}.`);
  const markdown = new Map(files.filter(isMarkdown).map((file) => [file, [readMarkdown(join(root, file))]]));

  async function documentsIn(file: string): Promise<Document[]> {
    const documents = markdown.get(file) ?? (await readerOf(file)?.(join(root, file)));
    if (!documents) throw new Error(`Save it as one of these kinds: ${KINDS}.`);
    const filled = documents.filter(({ text }) => text.trim());
    if (filled.length === 0) throw new Error("It is empty, or holds only pictures, as a scan does.");
    return filled;
  }

  return (async () => {
    const folder: Folder = { articles: [], skipped: [] };
    const taken = new Set<string>();
    for (const file of files) {
      const whole = file.replaceAll("\\", "/");
      const short = whole.replace(/\.\w+$/, "");
      const name = taken.has(short) ? whole : short;
      taken.add(name);
      try {
        for (const { part, ...document } of await documentsIn(file))
          folder.articles.push({ source_id: (part ? `${name}/${part}` : name).slice(0, 500), ...document });
      } catch (error) {
        folder.skipped.push(`${join(root, file)} gave no text. ${(error as Error).message}`);
      }
    }
    return folder;
  })();
}
