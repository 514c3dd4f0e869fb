import type { Span } from "../../shared/basics/span.ts";
import { spansOf } from "../../shared/basics/span.ts";
import type { Draft } from "../../shared/reading/ticket/draft.ts";

/* What a model, an agent framework or a masking step leaves in a reply. */

const TRACES = [
  // Citations.
  /【[^】\n]{1,80}】|\p{Co}*(?:file)?cite\p{Co}*turn\d+[a-z]+\d+\p{Co}*|\bturn\d+(?:search|file|view|news)\d+|:?contentReference\[[^\]\n]{1,40}\](?:\{[^}\n]{0,20}\})?/u,
  /\[(?:oaicite|cite(?:_start|_end)?|citation|doc|chunk|source_id|ref)(?:[:_ ]{0,2}\d[\d, ]{0,20})?\]|\[\^\d+\^\]|\[\[?(?:ID|citation|source): ?[\w-]{1,30}\]\]?|##\d+\$\$/u,
  // Calls of tools, and reasoning.
  /\[(?:Used tools?|Tool[ _](?:call|result|output|use)s?|TOOL_[A-Z]+|Calling tool|Function call)\b[^\n]{0,2000}\]|\[TOOL_[A-Z]+\]/u,
  /<\/?(?:tool_(?:call|response|result|use|code|output)s?|function(?:_calls?|_results?|=\w+)?|invoke|thinking|thought|reasoning|scratchpad|final_answer|answer|response|output)(?: [^<>\n]{0,100})?>|<[|｜][^<>\n]{1,40}[|｜]>/u,
  /(?<=^|\n)[ \t]*(?:Thought|Action Input|Observation|Final Answer|Invoking|Calling \w+ with input|Assistant|assistant|AI):[^\n]{0,300}|\b(?:functions|default_api)\.\w+\(|\bto=functions\.\w+|\bassistantfinal/u,
  // Masking tokens, such as <PERSON> and [EMAIL_1].
  /[<[{](?:REDACTED_)?(?:PERSON|PER|NAME|(?:FIRST|LAST|FULL)_NAME|EMAIL|PHONE|LOCATION|LOC|ADDRESS|DATE_TIME|CREDIT_CARD|CARD|IBAN|US_SSN|ORG|ORGANIZATION|PII|MASKED)(?:_[A-Z]+)?(?:[_ -]?\d{1,3})?[>\]}]|(?<![\w[<{])(?:PERSON|EMAIL|PHONE)_\d{1,3}\b/u,
  // What a helpdesk writes for a variable that it could not fill.
  /#\{[\w.]{1,80}(?: \/ [^}\n]{1,60})?\}|\{!\$?[\w.]{1,80}\}|\{[%$][\w.]{1,80}%?\}|<%=?[^%\n]{1,80}%>|<OTRS_\w+>|<no value>|#[A-Z]{2,}(?:_[A-Z]+)+#|\{=[\w:]{1,80}\}|\$(?:ticket|customer|user|issue|contact)\.\w+|Liquid (?:syntax )?error\b[^\n]{0,100}|[Tt]ranslation missing: ?[\w.]+|#(?:REF|NAME|VALUE)[!?]/u,
  // JSON beside the reply.
  /\{\s*\\?["'][\w-]{1,40}\\?["']\s*:\s*[^\n]{1,2000}/u,
];
const TRACE = new RegExp(TRACES.map(({ source }) => source).join("|"), "gu");

export const tracesIn = (text: string): Span[] => spansOf(text, TRACE);

/** Scripts that no language with rules is written in. A model that slips into one does so for a word or two. */
const RUN_OF_ANOTHER_SCRIPT = /[^\P{L}\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{Script=Common}]+/gu;

/** Words in another script, in a draft whose language has rules. */
export const strayWordsIn = ({ plain, language }: Draft): Span[] =>
  ["other", "unknown"].includes(language) ? [] : spansOf(plain.text, RUN_OF_ANOTHER_SCRIPT);
