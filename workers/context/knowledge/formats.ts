import { createRequire } from "node:module";
import { extname } from "node:path";
import { z } from "zod";
import { parseJson } from "../../../shared/basics/json.ts";
import { once } from "../../../shared/basics/once.ts";
import { Source } from "../../../shared/domain/check-request.ts";
import { InputError } from "../../../shared/domain/input-error.ts";
import { inputReader } from "../../../shared/domain/read-input.ts";
import { fileFault } from "../../../shared/files/row.ts";
import { parseYaml, textOfBytes } from "../../../shared/policy/files.ts";

/* Each format becomes Markdown, with its headings and tables. A library is loaded when its first file is read. */

/** An article, or one of the macros in a file. `part` tells those apart. */
export interface Document extends Omit<Source, "source_id"> {
  part?: string;
  keywords?: string[];
}

const readFrontMatter = inputReader(
  Source.omit({ source_id: true, text: true }).extend({ keywords: z.array(z.string()).optional() }),
  "invalid_config",
);

const titled = (text: string): Document => ({ title: /^# +(.+)/m.exec(text)?.[1]?.trim(), text: text.trim() });

function textIn(bytes: Uint8Array): string {
  try {
    return textOfBytes(bytes, "");
  } catch {
    throw fileFault("file.not_utf8");
  }
}

/** Throws an InputError for bad front matter. */
export function readMarkdown(bytes: Uint8Array, path: string): Document {
  const [, head = "", body = ""] =
    /^(?:\s*---[ \t]*\n([\s\S]*?)^---[ \t]*$)?([\s\S]*)/m.exec(textOfBytes(bytes, path)) ?? [];
  // Read as text, an internal or outdated article would pass for a public and current one.
  if (/^(?:deprecated|internal)\s*:\s*(?:true|yes)\s*$/im.test(body.trimStart().split(/\n\s*\n(?!\w+:)/, 1)[0] ?? ""))
    throw new InputError("invalid_config", `${path}: put the front matter between two lines of ---, at the very top.`);
  const lowerCased = head.replace(/^\w+(?=:)/gm, (key) => key.toLowerCase());
  return { ...titled(body), ...readFrontMatter(parseYaml(lowerCased, path), `${path}: in the front matter, `) };
}

const htmlConverter = once(async () => {
  const { default: Turndown } = await import("turndown");
  const converter = new Turndown({ headingStyle: "atx", codeBlockStyle: "fenced", emDelimiter: "*", br: "" });
  converter.escape = (text) => text;
  return converter
    .use(createRequire(import.meta.url)("@joplin/turndown-plugin-gfm").tables)
    .remove(["title", "style", "script", "nav", "footer", "form"])
    .addRule("image", { filter: "img", replacement: () => "" });
});

/** A table with no header cells gets a blank header, though its first row is one. */
const BLANK_HEADER = /^\|[ |]*\n(\|[ |:-]*\n)(.*)\n?/gm;

export async function fromHtml(html: string): Promise<Document> {
  const markdown = (await htmlConverter()).turndown(html);
  return titled(
    markdown.replace(BLANK_HEADER, "$2\n$1").replace(/^(\|.*)$/gm, (row) => row.replace(/(?: |<br>)+/g, " ")),
  );
}

/** Zendesk's macros, and Chatwoot's canned responses. */
const Macro = z.object({
  title: z.string().nullish(),
  short_code: z.string().optional(),
  content: z.string().optional(),
  active: z.boolean().optional(),
  actions: z.array(z.object({ field: z.string(), value: z.unknown() })).default([]),
});
const Macros = z.union([z.array(Macro), z.object({ macros: z.array(Macro) }).transform(({ macros }) => macros)]);

async function readMacros(bytes: Uint8Array): Promise<Document[]> {
  const macros = Macros.safeParse(parseJson(textIn(bytes))).data;
  if (!macros) throw fileFault("file.not_macros");
  const read = macros.map(async ({ title, short_code, content, active, actions }, i): Promise<Document> => {
    const given = (field: string): unknown => actions.find((action) => action.field === field)?.value;
    const html = given("comment_value_html");
    // Zendesk gives the text alone, or a channel and the text.
    const text = typeof html === "string" ? (await fromHtml(html)).text : [given("comment_value")].flat().at(-1);
    return {
      part: title ?? short_code ?? String(i + 1),
      title: title ?? undefined,
      text: active === false ? "" : String(text ?? content ?? ""),
      internal: String(given("comment_mode_is_public")) === "false" || undefined,
    };
  });
  return Promise.all(read);
}

async function readPdf(bytes: Uint8Array): Promise<Document[]> {
  const { extractText, getDocumentProxy } = await import("unpdf");
  const { text } = await extractText(await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }));
  // A PDF breaks its lines where the page ends, and elsewhere a line break ends a sentence.
  return [
    {
      text: text
        .join("\n")
        .replace(/(?<![.!?:])\n(?=[\p{Ll}\d£$€(])(?!\d+[.)] )/gu, " ")
        .trim(),
    },
  ];
}

async function readDocx(bytes: Uint8Array): Promise<Document[]> {
  const { default: mammoth } = await import("mammoth");
  const withoutImages = { convertImage: mammoth.images.imgElement(async () => ({ src: "" })) };
  return [await fromHtml((await mammoth.convertToHtml({ buffer: Buffer.from(bytes) }, withoutImages)).value)];
}

const readHtml = async (bytes: Uint8Array): Promise<Document[]> => [await fromHtml(textIn(bytes))];

const readMarkdownFile = async (bytes: Uint8Array, name: string): Promise<Document[]> => [readMarkdown(bytes, name)];

const READERS: Partial<Record<string, (bytes: Uint8Array, name: string) => Promise<Document[]>>> = {
  ".md": readMarkdownFile,
  ".markdown": readMarkdownFile,
  ".html": readHtml,
  ".htm": readHtml,
  ".txt": async (bytes) => [{ text: textIn(bytes).trim() }],
  ".json": readMacros,
  ".pdf": readPdf,
  ".docx": readDocx,
};

/** The extensions of the files that can be read. */
export const KINDS: string[] = Object.keys(READERS);

/** The articles or macros in a file. Throws an InputError that says why there are none. */
export async function documentsIn(bytes: Uint8Array, name: string): Promise<Document[]> {
  const read = READERS[extname(name).toLowerCase()];
  if (!read) throw fileFault("file.unknown_kind", { paths: KINDS.join(", ") });
  const documents = await read(bytes, name).catch((error) => {
    throw error instanceof InputError ? error : fileFault("file.damaged");
  });
  const filled = documents.filter(({ text }) => text.trim());
  if (filled.length === 0) throw fileFault("file.no_text");
  return filled;
}
