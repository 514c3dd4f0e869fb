import { type Span, spansOf, withoutOverlaps } from "../../../shared/basics/span.ts";
import { messageOf } from "../../../shared/messages/catalog.ts";
import { filled, withWords } from "../../../shared/reading/languages/packs.ts";
import type { Sentence } from "../../../shared/reading/text/sentence.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import type { Draft } from "../../../shared/reading/ticket/draft.ts";
import { dataOf } from "../../../shared/reading/ticket/records.ts";
import { customerTexts } from "../../../shared/reading/ticket/ticket.ts";
import { strayWordsIn, tracesIn } from "../machine-traces.ts";
import { notAReply } from "../not-a-reply.ts";
import { defineRule, type Finding, holding, type RuleInput } from "../rule.ts";

const SLOTS = new RegExp(
  [
    String.raw`\{\{[^{}\n]{0,120}\}\}|\{%[^%\n]{1,80}%\}|\$\{[\w.]{1,60}\}|\*\|\w{1,30}\|\*|%%?[A-Za-z_]{3,30}%%?`,
    String.raw`(?<![/\w])\{[\p{L}_. ]{0,30}<template_residue.slot>[\p{L}_. ]{0,30}\}`,
    String.raw`\[[\p{L}_ '’/]{0,30}<template_residue.slot>[^\[\]\n@\d]{0,40}\](?!\()|\[(?:X+|TBD|TODO|\.\.\.|_+)\]`,
    String.raw`<<template_residue.tag>[\p{L}_ ]{0,30}>`,
    String.raw`\[object Object\]|Invalid Date|lorem ipsum|</?think>|(?<![\w.])(?:undefined|NaN)(?!\w)`,
    String.raw`(?<=(?:<template_residue.greets>|№|#|[$£€]),? ?)(?:null|None)(?!\w)|(?<!\w)null(?= ?(?:₽|<unit.rouble>))`,
  ]
    .map(filled)
    .join("|"),
  "giu",
);

const PREAMBLE = packPhrases("template_residue.preamble");

const TELLS_TO_USE = packPhrases("template_residue.tells_to_use");
const GREETS = withWords(/<template_residue.greets>,? ?$/i);

const isCode = ([start]: Span, sentence: Sentence | undefined, { plain }: Draft): boolean =>
  sentence !== undefined &&
  (sentence.region === "code" || plain.text.slice(sentence.span[0], start).split("`").length % 2 === 0);

/** Syntax that a source documents, the customer asked about, or the draft shows as code or tells how to use. */
function isShownOnPurpose([start, end]: Span, { draft, ticket }: RuleInput): boolean {
  const { text } = draft.plain;
  const sentence = draft.sentences.find(({ span }) => span[1] > start);
  if (!sentence || sentence.region === "quoted" || sentence.region === "hidden") return true;
  if (GREETS.test(text.slice(Math.max(0, start - 15), start)) || sentence.region === "signature") return false;
  const slot = text.slice(start, end).replaceAll(" ", "");
  const outside = { ...sentence, tokens: sentence.tokens.filter((token) => token.end <= start || token.start >= end) };
  const isKnown = (known: string): boolean => known.replaceAll(" ", "").includes(slot);
  // A macro among the sources holds its own unfilled slots, so a source excuses only what it explains.
  const isDocumented = ticket.sources.some(
    (source) => isKnown(source.text) && (!/^[[{]/.test(slot) || /\$|^\[[A-Z]/.test(slot)),
  );
  return (
    isCode([start, end], sentence, draft) ||
    isDocumented ||
    customerTexts(ticket).some(isKnown) ||
    TELLS_TO_USE.has(outside)
  );
}

/** What a provider's filter or a model answers in place of a reply. */
const STOCK_REFUSAL = packPhrases("template_residue.stock_refusal");

function standsInTicket(span: Span, { draft, ticket }: RuleInput): boolean {
  const text = draft.plain.text.slice(...span);
  const known = [
    ...customerTexts(ticket),
    ...ticket.sources.map((source) => source.text),
    JSON.stringify(ticket.context),
  ];
  return known.some((each) => each.includes(text));
}

/** The keys of what a model returns to its caller, and never of an example for a customer. */
const MODELS_OWN_JSON =
  /["'](?:response|reply|answer|reasoning|thoughts?|intent|confidence|tool|tool_calls?|action_input|arguments|output|escalate)\\?["']\s*:/;

/** An example of JSON or of a variable is shown as code, or a source or the customer has it. */
function isTraceShownOnPurpose(span: Span, input: RuleInput): boolean {
  const { draft, ticket } = input;
  const text = draft.plain.text.slice(...span);
  const sentence = draft.sentences.find((each) => each.span[1] > span[0]);
  if (sentence?.region === "quoted") return true;
  if (!/^\{\s*\\?["']/.test(text))
    return /^(?:#\{[\w.]+\}|[{$]|<[%O])/.test(text) ? isShownOnPurpose(span, input) : isCode(span, sentence, draft);
  const key = /["'][\w-]+\\?["']/.exec(text)?.[0] ?? "";
  const isKnown = [
    ...customerTexts(ticket),
    ...ticket.sources.filter((source) => dataOf(source) === undefined).map((source) => source.text),
  ].some((each) => each.includes(key));
  const isIntroduced = /[:\p{Ll}]\s*$/u.test(draft.plain.text.slice(Math.max(0, span[0] - 5), span[0]));
  return isKnown || (!MODELS_OWN_JSON.test(text) && (isIntroduced || isCode(span, sentence, draft)));
}

export const templateResidue = defineRule({
  code: "template_residue",
  why: "Flags an unfilled slot such as `{{name}}` or `[Customer Name]`, `undefined` in place of a value, a model's preamble or stock refusal, a tool's trace, a citation token, JSON beside the reply, a masking token such as `<PERSON>`, and stray words in another script. Flags a draft that is no reply at all: empty markup, `null`, raw JSON, an error message, the customer's own message, or a text that breaks off. Syntax that is shown as code, explained, or documented in a source passes, as do placeholders such as `YOUR_API_KEY`.",
  message: messageOf("template_residue.message"),
  fix: messageOf("template_residue.fix"),
  find(input) {
    const { text } = input.draft.plain;
    const slots = spansOf(text, SLOTS)
      .slice(0, 100)
      .filter((span) => !isShownOnPurpose(span, input));
    // Only a name can be dropped without leaving a hole in the sentence.
    const isName = ([start, end]: Span): boolean =>
      GREETS.test(text.slice(Math.max(0, start - 15), start)) ||
      (/^\n?$/.test(text.slice(start - 1, start)) && /^\n?$/.test(text.slice(end, end + 1)));
    const preambles = holding(input.draft.body, PREAMBLE).map(({ span }): Finding & { span: Span } => ({
      span: withWords(/^<template_residue.sure>[!.,] $/i).test(text.slice(0, span[0])) ? [0, span[1]] : span,
      message: messageOf("template_residue.aside"),
      replacement: "",
    }));
    const traces = [
      ...tracesIn(text)
        .slice(0, 100)
        .filter((span) => !isTraceShownOnPurpose(span, input)),
      ...strayWordsIn(input.draft)
        .slice(0, 100)
        .filter((span) => !standsInTicket(span, input)),
    ].map((span) => ({
      span,
      message: messageOf("template_residue.trace"),
      fix: messageOf("template_residue.trace_fix"),
    }));
    const refusals = holding(input.draft.body, STOCK_REFUSAL).map(({ span }) => ({
      span,
      message: messageOf("template_residue.stock_refusal"),
      fix: messageOf("template_residue.rewrite_fix"),
    }));
    const found = withoutOverlaps<Finding & { span: Span }>([
      ...traces,
      ...refusals,
      ...slots.map((span) => ({ span, replacement: isName(span) ? "" : undefined })),
      ...preambles,
    ]);
    const whole = notAReply(input);
    return whole.length > 0 && found.every((each) => traces.some((trace) => trace === each)) ? whole : found;
  },
});
