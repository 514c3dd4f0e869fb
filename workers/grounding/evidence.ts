import { memoized } from "../../shared/basics/memoized.ts";
import { wordsOfName } from "../../shared/basics/names.ts";
import { once } from "../../shared/basics/once.ts";
import type { Source } from "../../shared/domain/check-request.ts";
import { holderSearch } from "../../shared/reading/text/agreement.ts";
import { usableOf } from "../../shared/reading/text/derivation.ts";
import { squeeze } from "../../shared/reading/text/literals.ts";
import { type Quantity, quantitiesIn } from "../../shared/reading/text/quantities.ts";
import { asSentence, type Sentence } from "../../shared/reading/text/sentence.ts";
import { piecesOfSentence } from "../../shared/reading/text/sentence-ends.ts";
import { readSentences } from "../../shared/reading/text/sentences.ts";
import { quantitiesOfField } from "../../shared/reading/ticket/amounts.ts";
import type { Field } from "../../shared/reading/ticket/records.ts";
import { CONTEXT_ID, type DataRecord, dataOf, fieldGroupsOf, recordsOf } from "../../shared/reading/ticket/records.ts";
import { customerTexts, type Ticket } from "../../shared/reading/ticket/ticket.ts";
import { denies, isStatement } from "./clauses.ts";
import { meaningsOf } from "./vocabulary.ts";

/** A sentence of a source, or one object of the context. */
export interface Passage {
  index: number;
  source_id: string;
  deprecated: boolean;
  isData: boolean;
  quote: string;
  sentence: Sentence;
  roots: Set<string>;
  quantities(): Quantity[];
}

export interface Evidence {
  passages: Passage[];
  /** The passages that hold each root. */
  postings: Map<string, Passage[]>;
  /** Neighbouring roots, joined by a space. */
  pairs: Set<string>;
  /** The roots of what was said in the ticket, and of headings and questions in the sources. They support nothing. */
  mentioned: Set<string>;
  /** The passages that hold a figure. */
  holders(figure: Quantity): Passage[];
  /** True for a figure that was said in the ticket, which a draft may repeat. */
  isEcho(figure: Quantity): boolean;
  /** The figures that a sum may use: those of the records, of the conversation, and of every live passage. */
  operands(): Record<"recorded" | "said" | "published", Quantity[]>;
  /** The squeezed text of each source, the context and the customer's words. */
  texts(): { source_id: string | null; deprecated: boolean; text: string }[];
  hasProse: boolean;
  hasRecords: boolean;
}

/** The sentences of an article that comes with ticket after ticket are the same objects each time. */
const quantitiesOf = memoized(({ text }: Sentence): Quantity[] => quantitiesIn(text));

function dataPassage(record: DataRecord, fields: Field[]): Pick<Passage, "quote" | "sentence" | "quantities"> {
  const words = fields.map(
    ({ name, value }) =>
      `${value === false ? "no " : ""}${name} ${typeof value === "boolean" ? "" : wordsOfName(String(value))}`,
  );
  return {
    quote: fields.map(({ key, value }) => `${key}: ${value}`).join(", "),
    sentence: asSentence(`${record.name}, ${words.join(", ")}`),
    quantities: once(() => fields.flatMap(quantitiesOfField)),
  };
}

function inPieces(sentence: Sentence): Sentence[] {
  const spans = piecesOfSentence(sentence.text);
  return spans.length === 1 ? [sentence] : spans.map((span) => asSentence(sentence.text.slice(...span)));
}

const LONGEST_ITEM = 12;

/** Each sentence as it is written and as it is meant. Under "Not covered:", the item "water damage" means "Not covered water damage". */
const withTheirLeads = memoized((sentences: Sentence[]): [Sentence, Sentence][] => {
  let lead: string | undefined;
  return sentences.flatMap(inPieces).map((sentence) => {
    const { text, tokens } = sentence;
    const isLead = text.endsWith(":") || (!/[.!?;,|]$/.test(text) && tokens.length <= 6 && denies(sentence));
    const isItem = lead !== undefined && !isLead && tokens.length <= LONGEST_ITEM && !isStatement(sentence);
    if (!isItem) lead = isLead && denies(sentence) ? text.replace(/:$/, "") : undefined;
    return [sentence, isItem ? asSentence(`${lead} ${text}`) : sentence];
  });
});

const isStreetAddress = (contact: string): boolean => /\p{L}/u.test(contact) && contact.includes(" ");

export const pairsOf = (roots: string[]): string[] => roots.slice(1).map((root, i) => `${roots[i]} ${root}`);

export function evidenceOf(ticket: Ticket, ownContacts: readonly string[]): Evidence {
  const passages: Passage[] = [];
  const postings = new Map<string, Passage[]>();
  const pairs = new Set<string>();
  const mentioned = new Set<string>();
  const mention = ({ tokens }: Sentence): void => {
    for (const root of meaningsOf(tokens)) mentioned.add(root);
  };
  const add = (
    source: Pick<Source, "source_id" | "deprecated">,
    isData: boolean,
    content: Pick<Passage, "quote" | "sentence" | "quantities">,
  ): void => {
    const roots = meaningsOf(content.sentence.tokens);
    const passage = {
      index: passages.length,
      source_id: source.source_id,
      deprecated: source.deprecated ?? false,
      isData,
      roots: new Set(roots),
      ...content,
    };
    passages.push(passage);
    for (const pair of pairsOf(roots)) pairs.add(pair);
    for (const root of passage.roots) postings.get(root)?.push(passage) ?? postings.set(root, [passage]);
  };

  const prose = ticket.sources.filter((source) => dataOf(source) === undefined);
  const questions: Sentence[] = [];
  for (const source of prose) {
    if (source.title) mention(asSentence(source.title));
    for (const [written, sentence] of withTheirLeads(readSentences(source.text))) {
      if (sentence.isQuestion) questions.push(sentence);
      else add(source, false, { quote: sentence.text, sentence, quantities: () => quantitiesOf(written) });
    }
  }
  for (const contact of ownContacts.filter(isStreetAddress))
    add({ source_id: "policy" }, true, {
      quote: contact,
      sentence: asSentence(contact),
      quantities: () => quantitiesIn(contact),
    });
  const said = [ticket.message, ...ticket.history.map(({ text }) => text)];
  const sourceOf = new Map(ticket.sources.map((source) => [source.source_id, source]));
  for (const record of recordsOf(ticket)) {
    if (record.isConversation) said.push(...record.fields.map(({ value }) => String(value)));
    else
      for (const fields of fieldGroupsOf(record))
        add(sourceOf.get(record.source_id) ?? record, true, dataPassage(record, fields));
  }
  const conversation = [...said.flatMap(readSentences), ...questions];
  conversation.forEach(mention);
  const sayers = holderSearch(conversation, quantitiesOf);

  return {
    passages,
    postings,
    pairs,
    mentioned,
    holders: holderSearch(passages, (passage) => passage.quantities()),
    isEcho: (figure) => sayers(figure).length > 0,
    operands: once(() => ({
      recorded: usableOf(passages.flatMap((passage) => (passage.isData ? passage.quantities() : []))),
      said: usableOf(conversation.flatMap((sentence) => quantitiesOf(sentence))),
      published: usableOf(passages.flatMap((passage) => (passage.deprecated ? [] : passage.quantities()))),
    })),
    texts: once(() => [
      ...ticket.sources.map(({ source_id, deprecated = false, text, url = "" }) => ({
        source_id,
        deprecated,
        text: squeeze(`${text} ${url}`),
      })),
      { source_id: CONTEXT_ID, deprecated: false, text: squeeze(JSON.stringify(ticket.context)) },
      { source_id: null, deprecated: false, text: squeeze(customerTexts(ticket).join(" ")) },
    ]),
    hasProse: prose.length > 0,
    hasRecords: recordsOf(ticket).some(({ isConversation }) => !isConversation),
  };
}

export interface Ranked {
  passage: Passage;
  /** How many of the roots it holds. */
  shared: number;
  weight: number;
}

/** A root in more passages than this tells nothing of which one is meant, and would cost time for each claim. */
const MOST_POSTINGS = 200;

/** The passages that best fit some roots, the best first. Rare roots weigh more, and a tie goes to a live source. */
export function rank({ postings, passages }: Evidence, roots: ReadonlySet<string>, most: number): Ranked[] {
  const ranked = new Map<Passage, Ranked>();
  for (const root of roots) {
    const holding = postings.get(root) ?? [];
    const weight = Math.log(2 + passages.length / holding.length);
    for (const passage of holding.slice(0, MOST_POSTINGS)) {
      const entry = ranked.get(passage) ?? { passage, shared: 0, weight: 0 };
      entry.shared++;
      entry.weight += weight;
      ranked.set(passage, entry);
    }
  }
  return [...ranked.values()]
    .sort((a, b) => b.weight - a.weight || Number(a.passage.deprecated) - Number(b.passage.deprecated))
    .slice(0, most);
}
