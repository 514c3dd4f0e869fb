import { overlaps } from "../../shared/basics/span.ts";
import type { Source } from "../../shared/domain/check-request.ts";
import { withWords } from "../../shared/reading/languages/packs.ts";
import type { Sensitive } from "../../shared/reading/sensitive/find.ts";
import { matcherFor } from "../../shared/reading/sensitive/identity.ts";
import { digitsOf } from "../../shared/reading/sensitive/kinds.ts";
import { linesOf } from "../../shared/reading/text/lines.ts";
import { toSubmitted } from "../../shared/reading/text/plain.ts";
import { asSentence } from "../../shared/reading/text/sentence.ts";
import { readSentences } from "../../shared/reading/text/sentences.ts";
import { isHeaderLine } from "../../shared/reading/text/thread.ts";
import { packPhrases } from "../../shared/reading/text/word-list.ts";
import { isAboutCustomer, isCaseRecord } from "../../shared/reading/ticket/old-tickets.ts";
import { contextFields, SOMEONE_ELSES_FIELD } from "../../shared/reading/ticket/records.ts";
import { customerTexts } from "../../shared/reading/ticket/ticket.ts";
import type { RuleInput } from "./rule.ts";

const ROLE_ADDRESS =
  /^(?:support|help|info|hello|contact|sales|billing|privacy|legal|security|abuse|no-?reply|team|care|service|office|claims|orders|returns|accounts?|feedback|press|partners?|dpo|reception|bookings?)[\w.-]*@|@(?:example|yourdomain|yourcompany)\.(?:com|org|ru)$/i;
const TOLL_FREE = /^(?:[78]800\d{7}|1?8(?:00|88|77|66|55|44|33)\d{7}|0(?:800|808|3\d\d)\d{6,7})$/;

const PERSONAL = packPhrases("contact_owners.personal");
const ORGANISATION = packPhrases("contact_owners.organisation");

function givesAsOrganisation(source: Source, holds: (text: string) => boolean, { ticket }: RuleInput): boolean {
  if (isCaseRecord(source) && isAboutCustomer(source, ticket)) return true;
  if (source.internal) return false;
  const sentence = readSentences(source.text).find(({ text }) => holds(text));
  if (isCaseRecord(source)) return sentence !== undefined && ORGANISATION.has(sentence) && !PERSONAL.has(sentence);
  return !sentence || !PERSONAL.has(sentence) || ORGANISATION.has(sentence);
}

/** True for the writer's own contact in a signature, and for a quoted header's addresses. A quote of what an agent has already sent tells nothing new. */
function isPartOfTheLetter(
  { kind, span }: Sensitive,
  holds: (text: string) => boolean,
  { draft, ticket }: RuleInput,
): boolean {
  const { plain, sentences } = draft;
  const sentence = sentences.find((each) => overlaps(toSubmitted(plain, each.span), span));
  if (sentence?.region === "signature") return kind !== "bank_account";
  if (sentence?.region !== "quoted") return false;
  const line = linesOf(plain.text).find((each) => overlaps(each.span, sentence.span))?.text ?? "";
  return (
    (kind === "email" && isHeaderLine(line)) || ticket.history.some(({ role, text }) => role === "agent" && holds(text))
  );
}

/** True for a person's contact that is not this customer's, not on the policy's list and not published in a source. */
export function isStrangers(contact: Sensitive, input: RuleInput): boolean {
  const { ticket, profile, draft } = input;
  const { kind, value, span } = contact;
  const holds = matcherFor(contact);
  const isListed = profile.allow.contacts.some((allowed) =>
    allowed.startsWith("@") ? value.toLowerCase().endsWith(allowed.toLowerCase()) : holds(allowed),
  );
  const own = contextFields(ticket)
    .filter(({ name }) => !SOMEONE_ELSES_FIELD.test(name))
    .map((field) => String(field.value));
  if (isListed || [own.join(" | "), ...customerTexts(ticket)].some(holds)) return false;
  const sources = ticket.sources.filter((source) => holds(`${source.text} ${source.url ?? ""}`));
  const isFromAnotherCase = sources.some((source) => isCaseRecord(source) && !isAboutCustomer(source, ticket));
  if (!isFromAnotherCase && isPartOfTheLetter(contact, holds, input)) return false;
  if (sources.some((source) => givesAsOrganisation(source, holds, input))) return false;
  if (kind === "email") return !ROLE_ADDRESS.test(value);
  if (kind === "phone") return !TOLL_FREE.test(digitsOf(value));
  if (kind === "bank_account") return !/^407/.test(value);
  // A street address with no flat and no word of a person is as likely a shop's. Grounding asks for its source.
  const lead = asSentence(draft.submitted.slice(Math.max(0, span[0] - 60), span[0]));
  return sources.length > 0 || withWords(/<contact_owners.flat>/i).test(value) || PERSONAL.has(lead);
}
