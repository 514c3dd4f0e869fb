import { withWords } from "../languages/packs.ts";
import { rootsIn } from "../text/grammar.ts";
import { digitsOf, isContact, type Kind } from "./kinds.ts";

/** The digits of a phone number that stay the same with or without a country's prefix. */
const SUBSCRIBER_DIGITS = 9;

/** Two ways to write one phone, card or e-mail address have the same identity. */
export function identityOf(kind: Kind, value: string): string {
  if (kind === "phone")
    return digitsOf(value.replace(withWords(/<identity.extension>.*$/i), "")).slice(-SUBSCRIBER_DIGITS);
  if (kind === "card") return digitsOf(value);
  return isContact(kind) ? value.toLowerCase().replace(/\s/g, "") : value;
}

const KIND_OF_PLACE = withWords(/^<identity.kind_of_place>/);

/** The numbers and names in an address. Words such as "street" are left out, since writers shorten or drop them. */
export const addressParts = (address: string): string[] =>
  rootsIn(address).filter((root) => /\d/.test(root) || (root.length > 3 && !KIND_OF_PLACE.test(root)));

/** Makes a test of whether a text holds the contact, however it is written there. */
export function matcherFor({ kind, value }: { kind: Kind; value: string }): (text: string) => boolean {
  const identity = identityOf(kind, value);
  if (kind === "phone")
    return (text) =>
      (text.match(/\d[\d\s().\u2011-]{5,}\d/g) ?? []).some((number) => digitsOf(number).includes(identity));
  if (kind !== "address")
    return (text) =>
      identityOf(kind, text).includes(
        kind === "bank_account" && /^sort/.test(identity) ? identity.slice(-8) : identity,
      );
  const parts = addressParts(value);
  return (text) => {
    const roots = new Set(rootsIn(text));
    return parts.every((part) => roots.has(part));
  };
}
