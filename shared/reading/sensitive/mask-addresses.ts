import { findAddresses } from "./contacts.ts";
import { addressParts } from "./identity.ts";

/** Beyond so many, addresses are compared only as they are written, since each is held against all the others. */
const MOST_COMPARED = 200;

/**
 * The pieces of an address that are masked: the street with its numbers, and the postcode. A draft seldom repeats a
 * record's address whole, so the town stays as it is in both.
 */
function piecesOf(address: string): string[] {
  const [start, end] = findAddresses(address)[0]?.span ?? [];
  const street =
    start === undefined
      ? (/[^,\n]*\p{L}[^,\n]*(?:, ?\d{1,4}\p{L}?(?![^,\n]))?/u.exec(address)?.[0] ?? address)
      : address.slice(start, end);
  const numbered = address
    .replace(street, ",")
    .split(/[,\n]/)
    .flatMap(
      (part) => /\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b|\d{4,}(?:-\d+)?/.exec(part)?.[0] ?? (/\d/.test(part) ? part : []),
    );
  return [street, ...numbered].map((piece) => piece.trim()).filter((piece) => piece.length >= 3);
}

/**
 * What to mask for these addresses, each with an identity. An address that only leaves something out, such as the flat,
 * has the identity of the fuller one, unless it fits several.
 */
export function addressIdentities(addresses: readonly string[]): [written: string, identity: string][] {
  const pieces = [...new Set(addresses.flatMap(piecesOf))].map((written) => {
    const parts = addressParts(written);
    return { written, parts, identity: parts.toSorted().join(" ") || written };
  });
  return pieces.map(({ written, parts, identity }) => {
    const fuller = new Set(
      (parts.length >= 2 && pieces.length <= MOST_COMPARED ? pieces : [])
        .filter((other) => other.parts.length > parts.length && parts.every((part) => other.parts.includes(part)))
        .map((other) => other.identity),
    );
    return [written, fuller.size === 1 ? ([...fuller][0] as string) : identity];
  });
}
