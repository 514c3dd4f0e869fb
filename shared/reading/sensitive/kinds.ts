import type { Span } from "../../basics/span.ts";
import { withWords } from "../languages/packs.ts";

/** Secrets and identifiers are never sent or stored. A contact may be, when it is the customer's or a company's. */
export const KINDS = {
  api_key: "secret",
  private_key: "secret",
  password: "secret",
  card: "identifier",
  government_id: "identifier",
  bank_account: "contact",
  email: "contact",
  phone: "contact",
  address: "contact",
  name: "contact",
} as const;
export type Kind = keyof typeof KINDS;

export interface Found {
  kind: Kind;
  span: Span;
}

export const isContact = (kind: Kind): boolean => KINDS[kind] === "contact";

export const digitsOf = (text: string): string => text.replace(/\D/g, "");

/** The text just before a position, within its paragraph. */
export const textBefore = (text: string, position: number, length: number): string =>
  text.slice(Math.max(0, position - length), position).replace(/^[\s\S]*\n\n(?=[\s\S]*\p{L})/u, "");

/** "Order: …" and "payment …" may bring in anything that belongs to the sale, the card that paid for it included. */
const LEADS_TO_ANYTHING = withWords(
  /(?<!\p{L})(?:<kinds.leads_to_anything_order><kinds.leads_to_anything_ending>\s*[:=(—–-]|<kinds.leads_to_anything_payment>)[\s"'«`:=(.—–-]*$/iu,
);

/** True when the words before a value name it so plainly that it is no card or key, however much it looks like one. */
export const namesAsReference = (before: string): boolean =>
  REFERENCE_CUE.test(before) && !LEADS_TO_ANYTHING.test(before);

/** Names a number or a code as something harmless, when it stands just before it. */
export const REFERENCE_CUE = withWords(
  /(?:(?<!\p{L})<kinds.reference_cue_order><kinds.reference_cue_ending>(?:[ _-]<kinds.reference_cue_number>)*|[#№])[\s"'«`:=#№(.—–-]*$/iu,
);
