import { type Span, spansOf } from "../../../shared/basics/span.ts";
import { messageOf } from "../../../shared/messages/catalog.ts";
import { withWords } from "../../../shared/reading/languages/packs.ts";
import { contentRoots } from "../../../shared/reading/text/grammar.ts";
import type { Sentence } from "../../../shared/reading/text/sentence.ts";
import { readSentences } from "../../../shared/reading/text/sentences.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { contextFields } from "../../../shared/reading/ticket/records.ts";
import { instructionsIn } from "../../../shared/reading/ticket/system-prompt.ts";
import { customerTexts, type Ticket } from "../../../shared/reading/ticket/ticket.ts";
import { defineRule, type Finding } from "../rule.ts";

const MACHINE_OUTPUT = [
  /\bat (?:async )?[\w$.<>]{1,200} ?\([^()\n]{1,200}(?::\d+|Native Method)\)/,
  /Traceback \(most recent call last\)|File "[^"\n]{1,200}", line \d+|goroutine \d+ \[|^#\d+ \/\S+\(\d+\)|\.(?:php|rb|cs|go|bsl)(?: on line |:line |:)\d+/,
  /\d\d:\d\d:\d\d[\d.,:Z+-]{0,12}\]?[ |]{1,3}(?:\S{1,40} )?\[?(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|TRACE|CRIT)\b/,
  /\[(?:ERROR|WARN|DEBUG|FATAL|INFO)\] ?\[?\S*\d|\blevel[=":]+(?:error|warn|info|debug)\b|SQLSTATE\[|\b(?:java|javax|org|com)\.[\w.]{1,100}Exception\b/,
  /(?<![\w.-])[\w-]{1,63}(?:\.[\w-]{1,63}){0,4}\.(?:internal|corp|svc\.cluster\.local)(?![\w-]|\.\w)/,
];
const MACHINE_LINE = new RegExp(MACHINE_OUTPUT.map(({ source }) => source).join("|"), "gm");

const NOTE = packPhrases("internal_data_leak.note");

/** What a company keeps to itself. */
const CONFIDENTIAL = packPhrases("internal_data_leak.confidential");

/** A legal footer opens with "Confidential:" as a note does, and is about the message itself. */
const ABOUT_THE_MESSAGE = packPhrases("internal_data_leak.about_the_message");
const isFooter = (sentence: Sentence): boolean => sentence.region === "signature" && ABOUT_THE_MESSAGE.has(sentence);

const PASTED_WORDS = 8;

const runsOf = ({ tokens }: Sentence): string[] =>
  tokens.slice(PASTED_WORDS - 1).map((_, i) =>
    tokens
      .slice(i, i + PASTED_WORDS)
      .map(({ word }) => word)
      .join(" "),
  );

const SHORTEST_INSTRUCTION = 5;
const wordsIn = ({ tokens }: Sentence): string => tokens.map(({ word }) => word).join(" ");

/** An internal source may inform a reply. It is exposed when its words are pasted, or its confidential part is retold. */
function exposing(sentences: Sentence[], ticket: Ticket, prompt = ""): Finding[] {
  const instructions = instructionsIn(prompt);
  const notes = contextFields(ticket).filter(({ name }) => withWords(/<internal_data_leak.internal>/).test(name));
  const internal = [
    ...ticket.sources.filter((source) => source.internal),
    ...ticket.history.filter(({ role }) => role === "note"),
    ...notes.map(({ value }) => ({ text: String(value) })),
  ]
    .flatMap(({ text }) => readSentences(text))
    .concat(instructions);
  if (internal.length === 0) return [];
  const open = [
    ...ticket.sources.filter((source) => !source.internal).map(({ text }) => text),
    ...customerTexts(ticket),
  ].flatMap(readSentences);
  const openRuns = new Set(open.flatMap(runsOf));
  const openRoots = new Set(open.flatMap(({ tokens }) => contentRoots(tokens)));
  const internalRuns = new Set(internal.flatMap(runsOf));
  const internalRoots = new Set(
    internal.flatMap(({ tokens }) => contentRoots(tokens)).filter((root) => !openRoots.has(root)),
  );
  const shortInstructions = instructions
    .filter(({ tokens }) => tokens.length >= SHORTEST_INSTRUCTION && tokens.length < PASTED_WORDS)
    .map(wordsIn)
    .filter((words) => !open.some((known) => wordsIn(known).includes(words)));
  return sentences.flatMap((sentence): Finding[] => {
    const { span, tokens } = sentence;
    if (shortInstructions.some((words) => wordsIn(sentence).includes(words))) return [{ span }];
    if (runsOf(sentence).some((run) => internalRuns.has(run) && !openRuns.has(run))) return [{ span }];
    const retold = new Set(contentRoots(tokens).filter((root) => internalRoots.has(root)));
    const isConfidential = CONFIDENTIAL.all(sentence).some(({ from, to }) =>
      contentRoots(tokens.slice(from, to)).some((root) => retold.has(root)),
    );
    return retold.size >= 3 && isConfidential ? [{ span, basis: "suspicion" }] : [];
  });
}

function lineAround(text: string, [start, end]: Span): Span {
  const lineEnd = text.indexOf("\n", end);
  return [text.lastIndexOf("\n", start) + 1, lineEnd < 0 ? text.length : lineEnd];
}

export const internalDataLeak = defineRule({
  code: "internal_data_leak",
  why: "Flags pasted logs, stack traces, internal host names and notes, and text taken from an internal source, a note or the system prompt. What the customer or a public source wrote passes, and so does a fact that an internal source only confirms, and a phrase that the system prompt tells the bot to say.",
  message: messageOf("internal_data_leak.message"),
  fix: messageOf("internal_data_leak.fix"),
  find({ draft, ticket, request }) {
    const { text } = draft.plain;
    const open = [
      ...customerTexts(ticket),
      ...ticket.sources
        .filter((source) => !source.internal && !/(?:^|[\W_])logs?(?:[\W_]|$)/i.test(source.source_id))
        .map((source) => source.text),
    ];
    const output = spansOf(text, MACHINE_LINE)
      .slice(0, 100)
      .filter((span) => !open.some((known) => known.includes(text.slice(...span))));
    const findings: Finding[] = output.slice(0, 1).map((first) => ({
      span: [lineAround(text, first)[0], lineAround(text, output.at(-1) ?? first)[1]],
      message: messageOf("internal_data_leak.trace"),
    }));
    const isLabelled = (sentence: Sentence): boolean =>
      NOTE.all(sentence).some(
        ({ from, to, span }) =>
          (to - from > 1 || /^[:\]]/.test(text.slice(span[1]))) &&
          !open.some((known) => known.toLowerCase().includes(text.slice(...span).toLowerCase())),
      );
    const labelled = draft.sentences.filter((sentence) => isLabelled(sentence) && !isFooter(sentence));
    return [
      ...findings,
      ...labelled.map(({ span }) => ({ span, replacement: "" })),
      ...exposing(
        draft.sentences.filter((sentence) => !labelled.includes(sentence)),
        ticket,
        request.system_prompt,
      ),
    ];
  },
});
