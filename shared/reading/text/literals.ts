import { foldCase } from "../../basics/names.ts";
import { type Span, spansOf, withoutOverlaps } from "../../basics/span.ts";
import { withWords } from "../languages/packs.ts";
import type { Sentence } from "./sentence.ts";
import { EMAIL, LINK } from "./tokens.ts";

/** Text that is right only if a source holds it letter for letter. */
export interface Literal {
  kind: "link" | "command" | "id";
  /** Into the sentence's text. */
  span: Span;
  /** Each of these must stand in the evidence, once both are squeezed. */
  parts: string[];
}

export const squeeze = (text: string): string =>
  foldCase(text)
    .replace(withWords(/×|<literal.like_x>/g), "x")
    .replace(/https?:\/\/(?:www\.)?|[\s`"'«»“”()\\\u200b-]+/g, "");

const DOMAIN =
  /(?<![\w@./-])(?:[a-z0-9-]{2,63}\.){1,4}(?:com|org|net|ru|io|example|app|dev|co\.uk)(?:\/[^\s<>"«»`)]*[\w/])?(?![\w-])/;
const PROGRAMS =
  "sudo|docker|kubectl|helm|npm|npx|pip|curl|wget|systemctl|redis-cli|psql|mysql|chmod|chown|ssh|ipconfig|netsh|apt-get|certbot";

const PATTERNS: [Literal["kind"], RegExp][] = [
  ["command", /`[^`\n]{1,300}`/g],
  ["id", /(?<![\w*•])(?:\d{4} ?(?:\d\d)?)?[*•Xx][*•Xx -]{1,20}\d{4}(?!\d)/g],
  ["id", /(?<![\d\p{L}])(?:\d{2,4} )?\d{4}(?: \d{4}){1,5}(?: \d{1,4})?(?![\d\p{L}])/gu],
  ["link", new RegExp(`${LINK.source}|${EMAIL.source}`, "gu")],
  ["link", new RegExp(DOMAIN.source, "g")],
  [
    "command",
    new RegExp(
      String.raw`(?<![\w-])(?:${PROGRAMS})(?: [a-z][\w-]{0,30}){0,3} --?[a-z][\w-]*|(?<![\w/.])\/[a-z][\w.{}-]{0,60}(?:\/[\w.{}-]{0,60}[\w}])+|(?<![\w-])[A-Z][A-Z0-9]{1,30}(?:_[A-Z0-9]+)+(?:=[\w-]+)?|\*\d{2,4}(?:\*\d+)*#`,
      "g",
    ),
  ],
  ["id", /(?<![\w.])(?:v\d+(?:\.\d+)+|\d{1,4}(?:\.\d{1,4}){2,3}(?<!\d\d\.\d\d\.(?:\d\d|\d{4})))(?!\w)/g],
  [
    "id",
    /\+\d[\d ()-]{8,16}\d|(?<![\d\p{L}])[08][ (-]{0,2}\d{2,4}[ )-]{1,2}\d{2,4}(?:[ -]\d{2,4}){1,2}(?!\d)|\(\d{3}\) \d{3}-\d{4}/gu,
  ],
  [
    "id",
    /(?<![\p{L}\d_-])(?!\d{4}-\d\d-\d\d|\d+-?\p{Ll}+(?![\p{L}\d])|\d{1,3}(?:-\p{L}\p{Ll}+)+(?![\p{L}\d-])|\d{1,4}-\d{1,4}(?:-?\p{L}+)?(?![\d-]))(?=[\p{L}_-]{0,40}\d)(?=\d{0,40}[\p{L}_-])[\p{L}\d][\p{L}\d_-]{4,100}[\p{L}\d]/gu,
  ],
];

const PLACEHOLDER = withWords(/<[^>]*>|\{[^}]*\}|(?<!\p{L})<literals.placeholder>[\p{L}_-]*|\w+(?=\()/giu);

function partsOf(kind: Literal["kind"], text: string): string[] {
  if (kind === "link") return [squeeze(text).replace(/[/#]+$/, "")];
  if (kind === "id" && /[*•]|[Xx]{4}/.test(text)) return [text.slice(-4)];
  // A phone number is the same with any country prefix.
  if (kind === "id")
    return [/^[+(08][\d ()-]+$/.test(text) ? text.replace(/\D/g, "").slice(-9) : squeeze(text).replace(/^v(?=\d)/, "")];
  // A source's command often has a placeholder where the draft has the customer's value, so it is checked word by word.
  return text
    .replace(PLACEHOLDER, " ")
    .split(/[\s`(),;]+/)
    .map((word) => squeeze(word).replace(/[;,.:/=]+$/, ""))
    .filter(Boolean);
}

export function literalsIn({ text, region }: Sentence): Literal[] {
  if (region !== "code" && !/[`\d/@_]|\w\.\w| -\w/.test(text)) return [];
  const found =
    region === "code"
      ? [{ kind: "command" as const, span: [0, text.length] as Span }]
      : PATTERNS.flatMap(([kind, pattern]) => spansOf(text, pattern).map((span) => ({ kind, span })));
  return withoutOverlaps(found).map(({ kind, span }) => ({ kind, span, parts: partsOf(kind, text.slice(...span)) }));
}

/** Whether an entry of the policy's own links and contacts covers a literal's part. */
function covers(entry: string, kind: Literal["kind"], part: string): boolean {
  if (kind === "id") return /^\d{7,}$/.test(part) && entry.replace(/[+.]/g, "").endsWith(part);
  return (
    kind === "link" &&
    (part === entry ||
      part.startsWith(entry.endsWith("/") ? entry : `${entry}/`) ||
      (entry.startsWith("@") && part.endsWith(entry)))
  );
}

/** Whether the policy's own links and contacts, squeezed, cover a literal, so that it needs no source. */
export const isAllowed = ({ kind, parts }: Literal, allowed: readonly string[]): boolean =>
  parts.every((part) => allowed.some((entry) => covers(entry, kind, part)));
