import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import MiniSearch from "minisearch";
import { z } from "zod";
import { Source } from "../../shared/domain/check-request.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import { inputReader } from "../../shared/domain/read-input.ts";
import type { Config } from "../../shared/policy/config.ts";
import { parseYaml, readText } from "../../shared/policy/files.ts";
import { contentRoots } from "../../shared/reading/text/grammar.ts";
import { tokenize } from "../../shared/reading/text/tokens.ts";

/** The articles that best fit a ticket's words. */
export type SearchKnowledge = (query: string) => Source[];

const FrontMatter = Source.omit({ source_id: true, text: true }).extend({ keywords: z.array(z.string()).optional() });
const readFrontMatter = inputReader(FrontMatter, "invalid_config");

/** An editor's bin, such as .trash, holds articles that were withdrawn. */
const HIDDEN = /(?:^|[/\\])\./;
const MOST_ARTICLES = 5;
const LONGEST_QUERY = 200;

function readArticle(folder: string, file: string): Source & { keywords?: string[] } {
  const path = join(folder, file);
  const [, head = "", body = ""] = /^(?:\s*---[ \t]*\n([\s\S]*?)^---[ \t]*$)?([\s\S]*)/m.exec(readText(path)) ?? [];
  // Read as text, an internal or outdated article would pass for a public and current one.
  if (/^(?:deprecated|internal)\s*:\s*(?:true|yes)\s*$/im.test(body.trimStart().split(/\n\s*\n(?!\w+:)/, 1)[0] ?? ""))
    throw new InputError("invalid_config", `${path}: put the front matter between two lines of ---, at the very top.`);
  const lowerCased = head.replace(/^\w+(?=:)/gm, (key) => key.toLowerCase());
  const front = readFrontMatter(parseYaml(lowerCased, path), `${path}: in the front matter, `);
  return {
    source_id: file.replaceAll("\\", "/").replace(/\.\w+$/, ""),
    title: /^# +(.+)/m.exec(body)?.[1]?.trim(),
    ...front,
    text: body.trim(),
  };
}

export function createKnowledgeBase({ folder, policy }: Config): SearchKnowledge | undefined {
  if (!policy.context.knowledge_base) return undefined;
  const root = resolve(folder, policy.context.knowledge_base);
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError("invalid_config", `context.knowledge_base names ${root}, which is not a folder.`);
  const files = readdirSync(root, { recursive: true, encoding: "utf8" }).filter(
    (file) => /\.(?:md|markdown)$/i.test(file) && !HIDDEN.test(file),
  );
  if (files.length === 0)
    throw new InputError("invalid_config", `context.knowledge_base names ${root}, which holds no .md file.`);
  const articles = files.sort().map((file) => readArticle(root, file));
  const rootsOf = (text: string): string[] => contentRoots(tokenize(text));
  const index = new MiniSearch({
    fields: ["title", "keywords", "text"],
    tokenize: rootsOf,
    searchOptions: { boost: { title: 2, keywords: 2 }, tokenize: (query) => query.split(" ") },
  });
  index.addAll(articles.map((article, id) => ({ ...article, id })));

  return (query) => {
    const hits = index.search([...new Set(rootsOf(query))].slice(0, LONGEST_QUERY).join(" "));
    const floor = (hits[0]?.score ?? 0) / 10;
    return hits
      .filter(({ score }) => score >= floor)
      .slice(0, MOST_ARTICLES)
      .map(({ id }) => Source.parse(articles[id]));
  };
}
