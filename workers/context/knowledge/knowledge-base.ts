import { resolve } from "node:path";
import { LRUCache } from "lru-cache";
import { hashOf } from "../../../shared/basics/hash.ts";
import { memoized } from "../../../shared/basics/memoized.ts";
import { Source } from "../../../shared/domain/check-request.ts";
import type { Policies } from "../../../shared/domain/ports/policies.ts";
import type { Profile } from "../../../shared/domain/profile.ts";
import type { Config } from "../../../shared/policy/config.ts";
import type { KnowledgeReport } from "../../../shared/runtime/pipeline.ts";
import type { Folder } from "./folder.ts";
import { type Article, articlesOf, readFolder } from "./folder.ts";
import type { Document } from "./formats.ts";
import { type Hit, indexPassages, type Passage, type SearchPassages } from "./passage-index.ts";

export interface Query {
  question: string;
  /** The draft's sentences. */
  claims: string[];
  /** The rest of the ticket: earlier messages, and the words of its records. */
  background: string;
  /** The sources that the request brought. */
  given: Source[];
}

export interface KnowledgeBases {
  /** The passages of the profile's knowledge base that fit a ticket, joined by article. Undefined when it has none. */
  search(profile: Profile, query: Query): Promise<Source[] | undefined>;
  /** What each folder gave, once all are read. */
  report(): Promise<KnowledgeReport[]>;
}

const MOST = { forTicket: 6, related: 4, forQuestion: 2, claims: 40, passages: 10 };

/** A claim brings a passage when that holds so much of it. Beside a request's own sources, it takes more. */
const ENOUGH = { shared: 2, coverage: 0.25, besideGiven: 0.5 };

function passagesFor(search: SearchPassages, { question, claims, background, given }: Query): Passage[] {
  const least = given.length > 0 ? ENOUGH.besideGiven : ENOUGH.coverage;
  const fits = ({ shared, coverage }: Hit): boolean => shared >= ENOUGH.shared && coverage >= least;
  const byClaim = claims.slice(0, MOST.claims).flatMap((claim) => search(claim, 1).filter(fits));
  const whole = given.length > 0 ? [] : search([question, ...claims, background].join("\n"), MOST.forTicket);
  const byQuestion = search(question, MOST.forQuestion).filter(fits);
  // An article that sets a term and one that explains it share words that the ticket may lack.
  const related = search(
    whole
      .slice(0, 2)
      .map(({ passage }) => passage.text)
      .join("\n"),
    MOST.related + 2,
  );
  const isClose = ({ score }: Hit): boolean => score >= (whole[0]?.score ?? 0) / 4;
  const hits = [
    ...whole.slice(0, 1),
    ...byClaim.sort((a, b) => b.coverage - a.coverage),
    ...whole.filter(isClose),
    ...byQuestion,
    ...related.filter(
      ({ score, passage: { article } }) =>
        !article.internal && !article.deprecated && score >= (related[0]?.score ?? 0) / 10,
    ),
  ];
  return [...new Set(hits.map(({ passage }) => passage))]
    .filter(({ article }) => !given.some(({ source_id }) => source_id === article.source_id))
    .slice(0, MOST.passages);
}

function sourcesOf(passages: Passage[]): Source[] {
  const textOf = (article: Article): string =>
    passages
      .filter((passage) => passage.article === article)
      .sort((a, b) => a.index - b.index)
      .map(({ text }) => text)
      .join("\n\n");
  return [...new Set(passages.map(({ article }) => article))].map((article) =>
    Source.parse({ ...article, text: textOf(article) }),
  );
}

/** Starts to read every profile's folder. Throws an InputError for one that cannot be a knowledge base. */
export function createKnowledgeBases(config: Config, stored?: Pick<Policies, "articles">): KnowledgeBases {
  const bases = new Map<string, Promise<Folder & { search: SearchPassages }>>();
  function baseOf({ context: { knowledge_base } }: Profile): ReturnType<typeof bases.get> {
    if (!knowledge_base) return undefined;
    const root = resolve(config.folder, knowledge_base);
    if (!bases.has(root))
      bases.set(
        root,
        readFolder(root).then((folder) => ({ ...folder, search: indexPassages(folder.articles) })),
      );
    return bases.get(root);
  }
  for (const name of config.profileNames) void baseOf(config.profile(name));

  /** One index for each set of uploads with its folder. One that could not be read is tried again by the next check. */
  const withUploads = new LRUCache<string, SearchPassages, Profile>({
    max: config.profileNames.length + 2,
    ignoreFetchAbort: true,
    async fetchMethod(_key, _stale, { context: profile }) {
      const files = (profile.uploads ?? []).map(
        async ({ name, hash }): Promise<[string, Document[]]> => [
          name,
          JSON.parse((await stored?.articles(hash)) as string),
        ],
      );
      const [uploaded, folder] = await Promise.all([Promise.all(files), baseOf(profile)]);
      const articles = articlesOf(uploaded);
      // An upload takes the place of the folder's article of the same name.
      const names = new Set(articles.map(({ source_id }) => source_id));
      return indexPassages([...articles, ...(folder?.articles ?? []).filter(({ source_id }) => !names.has(source_id))]);
    },
  });
  const keyOf = memoized(({ context, uploads }: Profile) => hashOf([context, uploads]));

  return {
    async search(profile, query) {
      const search = profile.uploads
        ? await withUploads.fetch(keyOf(profile), { context: profile })
        : (await baseOf(profile))?.search;
      return search && sourcesOf(passagesFor(search, query));
    },
    report: () =>
      Promise.all(
        Array.from(bases, async ([root, base]) => {
          const { articles, files, skipped } = await base;
          return { root, articles: articles.length, files, skipped };
        }),
      ),
  };
}
