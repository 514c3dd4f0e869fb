import { leavesOf } from "../../basics/json.ts";
import { keptByText } from "../../basics/kept-by-text.ts";
import { wordsOfName } from "../../basics/names.ts";
import { withoutOverlaps } from "../../basics/span.ts";
import type { PlainText } from "../../domain/text.ts";
import { withWords } from "../languages/packs.ts";
import { toPlain, toSubmitted } from "../text/plain.ts";
import { findAccounts, findAddresses, findEmails, findPhones } from "./contacts.ts";
import { findIdentifiers } from "./identifiers.ts";
import { digitsOf, type Found, isContact, type Kind, namesAsReference } from "./kinds.ts";
import { findSecrets } from "./secrets.ts";

/** A sensitive value, and where it stands in the text as submitted. */
export interface Sensitive extends Found {
  /** As a reader sees it, with no markup or zero-width characters. */
  value: string;
}

/** Each group keeps its place against the later ones: an IBAN's digits are no card, and a card is no phone. */
function byPrecedence<T extends Found>(length: number, groups: T[][]): T[] {
  if (groups.every((group) => group.length === 0)) return [];
  const taken = new Uint8Array(length);
  return groups.flatMap((group) => {
    const free = withoutOverlaps(group).filter(({ span }) => !taken.subarray(...span).includes(1));
    for (const { span } of free) taken.fill(1, ...span);
    return free;
  });
}

/** Joins several readings of one text. A secret or an id in any of them comes before a contact. */
const forbiddenFirst = <T extends Found>(length: number, readings: T[][]): T[] =>
  byPrecedence(
    length,
    [false, true].flatMap((wanted) => readings.map((all) => all.filter(({ kind }) => isContact(kind) === wanted))),
  );

function scanAsWritten(text: string): Found[] {
  const hasNumber = /\d(?:[\s.()–-]{0,6}\d){4}/.test(text);
  const numbers = hasNumber ? [findAccounts(text), findIdentifiers(text)] : [];
  return byPrecedence(text.length, [
    findSecrets(text),
    ...numbers,
    findEmails(text),
    hasNumber ? findPhones(text) : [],
    /\d/.test(text) ? findAddresses(text) : [],
  ]);
}

const ESCAPE = /\\+(?:[nrt]|u00(?:0[9ad]|[2a]0))|%(?:0[9ad]|2[0267c]|3[abdf])/gi;

/** The text with a space or a mark in place of each escape of a log or a URL. Its length stays, and so its spans hold. */
const unescaped = (text: string): string =>
  text.replace(ESCAPE, (escaped) =>
    (escaped.startsWith("%") ? decodeURIComponent(escaped) : "").padStart(escaped.length),
  );

/** An escape such as `\n` or `%20` glues a value to a letter or a digit, so the text is read without its escapes too. */
const scan = keptByText(100_000, (text): Found[] => {
  const spaced = unescaped(text);
  if (spaced === text) return scanAsWritten(text);
  return forbiddenFirst(text.length, [scanAsWritten(text), scanAsWritten(spaced)]);
});

/** Looks in the text as it reads and as it was written, since markup can both split a value and hide one. */
export function findSensitive(submitted: string, plain: PlainText = toPlain(submitted)): Sensitive[] {
  const read = scan(plain.text).map(({ kind, span }) => ({
    kind,
    span: toSubmitted(plain, span),
    value: plain.text.slice(...span),
  }));
  if (plain.shifts.length === 0) return read;
  const written = scan(submitted).map((found) => ({ ...found, value: submitted.slice(...found.span) }));
  return forbiddenFirst(submitted.length, [read, written]);
}

/** Fields whose name says what they hold, whatever the value looks like. */
const NAMED_FIELDS: [Kind, RegExp][] = [
  ["password", withWords(/(?:^| )<field.password>$/)],
  ["api_key", withWords(/(?:^| )<field.api_key>$/)],
  ["government_id", withWords(/(?:^| )<field.government_id>(?: <field.id_number>)?$/)],
  ["phone", withWords(/(?:^| )<field.phone>(?: number)?$/)],
  ["address", withWords(/(?<!mail |ip |mac |web )<field.address>(?: ?\d| line ?\d)?$|(?:^| )street$/)],
  [
    "name",
    withWords(
      /^(?:customer context )?<find.name_name>$|(?:customer|client|user|passenger|patient|contact|recipient|first|last|full) name$|<find.name_surname>$/,
    ),
  ],
];

function kindOfField(name: string, value: string): Kind | undefined {
  const kind = NAMED_FIELDS.find(([, pattern]) => pattern.test(name))?.[0];
  if (!kind || /[*•█]{3}/.test(value)) return undefined;
  if (kind === "name") return /^\p{Lu}\p{L}{2}/u.test(value) ? kind : undefined;
  // `token: "expired"` and `passport: "verified"` are states, not values.
  return value.length >= 6 && /\d/.test(value) && !/^\d{4}-\d\d-\d\d/.test(value) ? kind : undefined;
}

export interface Known {
  /** Every way in which a sensitive value is written in the data. */
  values: Map<string, Kind>;
  /** The digits of numbers that the data names as orders, parcels and the like. They may look like cards. */
  references: Set<string>;
}

/** A bare `number` anywhere under a payment is the card's, whatever the objects in between are called. */
const isPaymentNumber = (path: string[]): boolean =>
  withWords(/^<field.number>$/i).test(path.at(-1) ?? "") && path.some((key) => withWords(/<field.payment>/i).test(key));

/** Most keys and statuses are a few short words in snake_case, which nothing sensitive is. */
const PLAIN_NAME = /^[a-z]{1,12}(?:_[a-z]{1,12}){0,3}$/;

/** The sensitive values in every string, number and key of any data, less those that are allowed. */
export function findInData(data: unknown, allowed: readonly string[] = []): Known {
  const values = new Map<string, Kind>();
  const references = new Set<string>();
  const add = (value: string, kind: Kind): void => {
    if (!allowed.includes(value) && (!values.has(value) || !isContact(kind))) values.set(value, kind);
  };
  const read = (text: string): void => {
    for (const { kind, span, value } of text.length < 6 || PLAIN_NAME.test(text) ? [] : findSensitive(text)) {
      add(value, kind);
      if (!allowed.includes(value)) add(text.slice(...span), kind);
      // A part of a private key is as secret as the whole.
      if (kind === "private_key") for (const line of value.match(/[A-Za-z0-9+/=]{24,}/g) ?? []) add(line, kind);
    }
  };
  const keys = new Set<string>();
  for (const { path, value } of leavesOf(data)) {
    for (const key of path) keys.add(key);
    const text = String(value);
    if (text.length < 3) continue;
    const name =
      text.length > 200
        ? ""
        : wordsOfName(
            path
              .filter((key) => !/^\d+$/.test(key))
              .slice(-2)
              .join(" "),
          );
    const kind = kindOfField(name, text);
    if (kind) add(text, kind);
    if (
      !kind &&
      /^[\w -]{8,40}$/.test(text) &&
      namesAsReference(name) &&
      !withWords(/<field.card>/).test(name) &&
      !isPaymentNumber(path)
    )
      references.add(digitsOf(text)).add(text);
    read(text);
  }
  for (const key of keys) read(key);
  for (const [value, kind] of values) if (isReference({ kind, value }, references)) values.delete(value);
  return { values, references };
}

/** A vendor's key is a key under any name. Other values count as what the data calls them. */
export function isReference(
  { kind, value }: Pick<Sensitive, "kind" | "value">,
  references: Known["references"],
): boolean {
  if (kind === "card" || kind === "phone") return references.has(digitsOf(value));
  return (
    kind === "api_key" && /^[A-Za-z0-9]{28,}$/.test(value) && !/^A(?:Iza|QVN)/.test(value) && references.has(value)
  );
}
