import type { Span } from "../../basics/span.ts";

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
const LEADS_TO_ANYTHING =
  /(?<!\p{L})(?:(?:order|invoice|receipt|booking|reservation|transaction|ticket|case|request|заказ|чек|квитанци|брон|транзакци|операци)[а-яё]{0,4}\s*[:=(—–-]|payment(?: number| no)?|плат[её]ж[а-яё]{0,2})[\s"'«`:=(.—–-]*$/iu;

/** True when the words before a value name it so plainly that it is no card or key, however much it looks like one. */
export const namesAsReference = (before: string): boolean =>
  REFERENCE_CUE.test(before) && !LEADS_TO_ANYTHING.test(before);

/** Names a number or a code as something harmless, when it stands just before it. */
export const REFERENCE_CUE =
  /(?:(?<!\p{L})(?:order|tracking|track|invoice|ticket|case|booking|reservation|reference|ref|serial|imei|iccid|barcode|waybill|consignment|shipment|parcel|policy|claim|meter|receipt|transaction|payment|request|timestamp|id|rrn|sku|version|build|commit|hash|digest|checksum|sha\d*|md5|fingerprint|promo|coupon|voucher|заказ|трек|отправлени|накладн|посылк|обращени|заявк|брон|билет|договор|полис|серийн|артикул|штрих|сч[её]тчик|лицево|чек|квитанци|транзакци|операци|плат[её]ж|идентификатор|верси|коммит|хеш|хэш|промокод|сертификат|огрн|кпп|бик|уин)[а-яё]{0,4}(?:[ _-](?:number|no|id|code|ref|reference|номер|номером|код|сч[её]т[а-я]*|is|was))*|[#№])[\s"'«`:=#№(.—–-]*$/iu;
