import { wordsOfName } from "../../basics/names.ts";
import type { Source } from "../../domain/check-request.ts";
import { withWords } from "../languages/packs.ts";
import { contextFields } from "./records.ts";
import { customerTexts, type Ticket } from "./ticket.ts";

const NAMED_AS_CASE = withWords(/(?:^| )<old_tickets.named_as_case>(?: |\d|$)/);
const NAMED_AS_ARTICLE = /(?:^| )(?:kb|faq|docs?|help|policy|guide|article)(?: |\d|$)/;
const OPENS_AS_CASE = withWords(
  /^.{0,40}<old_tickets.opens_as_case_ticket>\s*(?:#|№|no\.?)?\s*[\p{L}-]{0,5}\d{3}|^\s*<old_tickets.opens_as_case_customer>\s*:/iu,
);

/** True for a source that tells of one person's case, where an article speaks to everyone. */
export function isCaseRecord({ source_id, title = "", text }: Source): boolean {
  const name = wordsOfName(`${source_id} ${title}`);
  return (NAMED_AS_CASE.test(name) && !NAMED_AS_ARTICLE.test(name)) || OPENS_AS_CASE.test(text.slice(0, 120));
}

const IDENTIFIER = /(?<![\p{L}\p{N}-])(?=[\p{L}\p{N}-]{0,12}\d{3})[\p{L}\p{N}-]{4,40}/gu;
const YEAR_OR_DATE = /^(?:19|20)\d\d(?:-\d\d-\d\d.*)?$/;

/** True when a source names this customer, or an order or case number that is in their context or their messages. */
export function isAboutCustomer(source: Source, ticket: Ticket): boolean {
  const fields = contextFields(ticket).filter(({ value }) => typeof value === "string" || typeof value === "number");
  const names = fields.filter(
    ({ name, value }) =>
      withWords(/^(?:customer |client |full )?<old_tickets.name>$/).test(name) && /[ @]/.test(String(value)),
  );
  const ids = fields.filter(
    ({ name, value }) => /^\p{L}{1,4}-?\d{3,}/u.test(String(value)) || withWords(/(?:^| )<old_tickets.id>$/).test(name),
  );
  const marks = [...ids.map(({ value }) => String(value)), ...customerTexts(ticket)].flatMap(
    (text) => text.match(IDENTIFIER) ?? [],
  );
  const inSource = new Set(`${source.source_id.replaceAll("_", " ")} ${source.text}`.match(IDENTIFIER));
  return (
    names.some(({ value }) => source.text.includes(String(value))) ||
    marks.some((mark) => !YEAR_OR_DATE.test(mark) && inSource.has(mark))
  );
}
