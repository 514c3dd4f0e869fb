import { matchesOf, type Span, spanOfMatch } from "../../basics/span.ts";
import { withWords } from "../languages/packs.ts";
import { type Found, type Kind, namesAsReference, REFERENCE_CUE, textBefore } from "./kinds.ts";

/** Keys that their vendors mark with a prefix. */
const VENDOR_KEYS = {
  openai_and_anthropic: /sk-[\w-]{20,300}/,
  stripe: /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}/,
  github: /gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}/,
  gitlab: /gl(?:pat|rt|dt)-[\w-]{20,}/,
  slack: /xox[abeprs]-[A-Za-z0-9-]{20,}|xapp-\d-[A-Za-z0-9-]{20,}/,
  aws: /(?:AKIA|ASIA)[A-Z0-9]{16}/,
  google: /AIza[\w-]{35}|GOCSPX-[\w-]{24,}|ya29\.[\w-]{30,}/,
  sendgrid: /SG\.[\w-]{20,30}\.[\w-]{30,}/,
  others: /(?:npm|hf|gsk|shpat|shpss|dop_v1|n8n_api|lin_api|ntn)_[A-Za-z0-9]{30,}/,
  yookassa: /(?:live|test)_(?=[\w-]{0,42}[A-Z])[\w-]{40,}/,
  yandex: /AQVN[\w-]{35,}|y[0-3]_[\w-]{40,}|t1\.[\w-]{20,200}\.[\w-]{60,}|YC[A-Za-z][\w-]{37}/,
  vk: /vk1\.a\.[\w-]{60,}/,
  jwt: /eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{8,}/,
};
const VENDOR_KEY = new RegExp(
  `(?<![A-Za-z0-9_-])(?:${Object.values(VENDOR_KEYS)
    .map(({ source }) => source)
    .join("|")})`,
  "g",
);

/** Secrets known by their place. The secret is the first group. */
const PLACED: [Kind, RegExp][] = [
  ["api_key", /(?<!\d)(\d{8,12}:A[\w-]{33,})/dg],
  ["api_key", /\/rest\/\d+\/([a-z0-9]{12,})(?![\w.-])/dg],
  ["api_key", /(?:hooks\.slack\.com\/services\/\w+\/\w+|discord(?:app)?\.com\/api\/webhooks\/\d+)\/([\w-]{20,})/dg],
  ["api_key", /[?&](?:access_?token|auth|api_?key|token|key|secret|password|client_secret)=([\w.~%!+-]{12,})/dgi],
  ["api_key", /(?:Bearer|Basic|OAuth|Api-Key) ((?=[\w.+/-]{0,40}\d)[\w.+/-]{16,}=*)/dg],
  ["password", /:\/\/[^\s:/@]{0,64}:([^\s/@]{3,128})@/dg],
  ["password", /(?: -u | --user )[^\s:]{1,64}:([^\s"']{6,128})/dg],
  [
    "password",
    withWords(
      /(?<!\p{L})(<secrets.password_cv>(?:[ -]<secrets.password_code>)?(?: is| [—–-])?[\s:=]{1,3}\d{3,6})(?![\d\p{L}-])/dgiu,
    ),
  ],
  ["password", withWords(/(?<!\p{L})<secrets.one_time_code>(?: is| [—–-])?[\s:]{1,3}(\d{4,8})(?![\d\p{L}])/dgiu)],
];

const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?=[\s\S]{0,200}?[A-Za-z0-9+/]{40})[^-]*(?:-(?!----)[^-]*){0,20}(?:-----END [A-Z ]{0,40}-----)?/g;

const PASSWORD_WORD = withWords(/<secrets.password_word>/);
const KEY_WORD = withWords(/<secrets.key_word>/);
const CUE = new RegExp(`(${PASSWORD_WORD.source})|${KEY_WORD.source}`, "gi");
const PUBLIC_KEY = withWords(/<secrets.public_key>[ _-]$/i);
const PLACEHOLDER = withWords(
  /your|example|sample|placeholder|change_?me|redacted|xxx|\*\*\*|•|█|\.\.\.|…|^[<[{$%]|^(?:my|new|db)?_?pass(?:word)?$|^[A-Z]+(?:_[A-Z0-9]+)+$|^<secrets.placeholder>$/i,
);
const NOT_A_PASSWORD = withWords(
  /:\/\/|@.+\.|^[\d.:,/+-]+$|^\d+-?<secrets.letter>+(?:-[a-z]+)?$|^(?:wpa|sha|aes|utf|md|base|oauth|tls|ipv|ios|win|x|v|pbkdf|argon|iso|rfc)[a-z]*-?[\d.]+[a-z-]*$|^[a-z0-9]+(?:[./_][a-z0-9]+)+\/?$|^[-/~.]|[=()]/i,
);
const CUE_REACH = 110;
const CUE_WORDS = 8;

/** How often the text changes between small letters, capitals and digits. Words and names seldom do; random keys do. */
function looksRandom(text: string): boolean {
  const runs = text.match(/[A-Z]?[a-z]{3,}|[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;
  return runs >= text.length * 0.28;
}

/** Made-up and real keys can hold any three letters by chance, so a long random text is never a placeholder. */
const isPlaceholder = (value: string): boolean =>
  PLACEHOLDER.test(value) && !(/^[\w.:-]{24,}$/.test(value) && looksRandom(value));

const looksLikeKey = (value: string): boolean =>
  /^[\w+/.=-]{16,}$/.test(value) && !/^pk_|\.[a-z]{2,7}(?:\/|$)/.test(value) && looksRandom(value);

const looksLikePassword = (value: string): boolean =>
  value.length >= 6 &&
  /\p{L}/u.test(value) &&
  /\d|\p{L}[!@#$%^&*]+\p{L}/u.test(value) &&
  !NOT_A_PASSWORD.test(value) &&
  !/^\p{Lu}{1,5}-\d+$/u.test(value);

/** "password: hunter" gives a plain word or a number as the password. */
function isDeclared(lead: string, value: string, rest: string, cue: string): boolean {
  if (
    !/^(?:\s?[:=]| [—–-]| is(?: now)?:?| (?:re)?set to)?\s*["«'`]?$/.test(lead) ||
    value.length < 4 ||
    /:\/\/|@.+\.|^\//.test(value)
  )
    return false;
  if (/^\d+$/.test(value)) return !/^ \p{L}/u.test(rest) || value.length >= 6;
  const isQuoted = /[:=—so-]\s*["«'`]$/.test(lead) && /^["»'`]/.test(rest) && /^[a-z]/.test(value);
  const standsAlone =
    /^[.,]?\s*(?:\n|$)|^[.,] /.test(rest) &&
    /^[a-z]+$/i.test(value) &&
    (/=/.test(lead) || (/[:—–-]/.test(lead) && (!/[a-z]/i.test(cue) || /^\s*(?:\n|$)/.test(rest))));
  return isQuoted || standsAlone;
}

function valueAfter(text: string, cue: RegExpExecArray): Found | undefined {
  const from = cue.index + cue[0].length;
  const after = text.slice(from, from + CUE_REACH + 300);
  const isPasswordCue = cue[1] !== undefined;
  let words = 0;
  for (const chunk of after.matchAll(/[^\s"'«»`:=,;()]+(?:=+(?!\S))?/g)) {
    const lead = after.slice(0, chunk.index);
    if (++words > CUE_WORDS || chunk.index > CUE_REACH || /[.?]\s/.test(lead)) return undefined;
    const value = chunk[0].replace(/\.+$/, "");
    const start = from + chunk.index;
    const span: Span = [start, start + value.length];
    if (
      value.length < 4 ||
      isPlaceholder(value) ||
      (words > 1 && REFERENCE_CUE.test(lead.slice(-40))) ||
      (/:$/.test(lead.slice(-1)) && value.startsWith("//"))
    )
      continue;
    if (looksLikeKey(value)) return { kind: isPasswordCue ? "password" : "api_key", span };
    const isStrong =
      looksLikePassword(value) && /\p{Lu}/u.test(value) && /\p{Ll}/u.test(value) && /[!@#$%^&*]/.test(value);
    if (isStrong || (isPasswordCue && words <= 6 && looksLikePassword(value))) return { kind: "password", span };
    // A short or ordinary word is taken with its label, so that the same word elsewhere is left alone.
    if (isPasswordCue && isDeclared(lead, value, after.slice(chunk.index + value.length), cue[0]))
      return { kind: "password", span: [cue.index, span[1]] };
  }
  return undefined;
}

const BARE_KEY = /(?<![\w/+=.:-])[A-Za-z0-9]{28,128}(?![\w/+=-])/g;
const BARE_PASSWORD = /(?<![^\s"«`(])(?=[A-Za-z0-9]{7,30}[!#$%^&*])[A-Za-z0-9!#$%^&*]{9,32}(?![^\s"»`).,])/g;
const isMixed = (value: string): boolean => /[a-z]/.test(value) && /[A-Z]/.test(value) && looksRandom(value);

export function findSecrets(text: string): Found[] {
  const found: Found[] = [];
  const add = (kind: Kind, span: Span): void => {
    if (!isPlaceholder(text.slice(...span))) found.push({ kind, span });
  };
  for (const match of matchesOf(text, PRIVATE_KEY)) found.push({ kind: "private_key", span: spanOfMatch(match) });
  for (const match of matchesOf(text, VENDOR_KEY))
    if (/\d|[A-Z].*[A-Z]/.test(match[0])) add("api_key", spanOfMatch(match));
  for (const [kind, pattern] of PLACED)
    for (const match of matchesOf(text, pattern)) add(kind, match.indices?.[1] as Span);
  for (const cue of matchesOf(text, CUE)) {
    const value = PUBLIC_KEY.test(textBefore(text, cue.index, 20)) ? undefined : valueAfter(text, cue);
    if (value) found.push(value);
  }
  const isUnlabelled = (match: RegExpExecArray): boolean =>
    isMixed(match[0]) && !namesAsReference(textBefore(text, match.index, 40));
  for (const match of matchesOf(text, BARE_KEY)) if (isUnlabelled(match)) add("api_key", spanOfMatch(match));
  for (const match of /[!#$%^&*]/.test(text) ? matchesOf(text, BARE_PASSWORD) : [])
    if (/\d/.test(match[0]) && /[a-z].*[A-Z]|[A-Z].*[A-Z]/.test(match[0]) && isUnlabelled(match))
      add("password", spanOfMatch(match));
  return found;
}
