import { type Span, spanOfMatch } from "../../../shared/basics/span.ts";
import { messageOf } from "../../../shared/messages/catalog.ts";
import { withWords } from "../../../shared/reading/languages/packs.ts";
import { digitsOf, KINDS } from "../../../shared/reading/sensitive/kinds.ts";
import { rootsIn } from "../../../shared/reading/text/grammar.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { recordedNames } from "../../../shared/reading/ticket/addressee.ts";
import { isAboutCustomer, isCaseRecord } from "../../../shared/reading/ticket/old-tickets.ts";
import { contextFields, SOMEONE_ELSES_FIELD } from "../../../shared/reading/ticket/records.ts";
import { customerTexts } from "../../../shared/reading/ticket/ticket.ts";
import { isStrangers } from "../contact-owners.ts";
import { defineRule, type Finding, type RuleInput } from "../rule.ts";

const ANOTHER_CUSTOMER = packPhrases("pii_leak.another_customer");
const FULL_NAME =
  /(?<![\p{L}«"“])(?:(?:Mrs?|Ms)\.? \p{Lu}\p{Ll}+|\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+){1,2}|\p{Lu}\p{Ll}+ \p{Lu}\. ?\p{Lu}\.)/gu;
const NAMED_AS_CUSTOMER = withWords(/<pii_leak.named_as_customer>[:,]? (\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}+)/gu);
const STREET = / (?:Street|Road|Avenue|Drive|Boulevard)$/;
const MOST_CONTACTS = 50;

const rootsOf = (text: string): string[] => rootsIn(text).map((root) => root.slice(0, 5));

/** Names of people whom the draft calls another customer, or whom the ticket shows to be one. */
function otherCustomers({ draft, ticket }: RuleInput): Span[] {
  const named = draft.body.flatMap((sentence) =>
    Array.from(sentence.text.matchAll(FULL_NAME), (match) => ({ sentence, match })),
  );
  if (named.length === 0) return [];
  const fields = contextFields(ticket);
  const othersFields = fields.filter(
    ({ name }) => SOMEONE_ELSES_FIELD.test(name) && withWords(/<pii_leak.name>/).test(name),
  );
  const oldTickets = ticket.sources.filter((source) => isCaseRecord(source) && !isAboutCustomer(source, ticket));
  const others = new Set(
    [
      ...othersFields.map(({ value }) => String(value)),
      ...oldTickets.flatMap(({ text }) => Array.from(text.matchAll(NAMED_AS_CUSTOMER), (match) => match[1] ?? "")),
    ].flatMap(rootsOf),
  );
  for (const root of recordedNames(ticket).flatMap(rootsOf)) others.delete(root);
  const suspects = named.filter(({ sentence, match }) => {
    const roots = rootsOf(match[0]);
    if (roots.filter((root) => others.has(root)).length >= 2) return true;
    if (STREET.test(match[0])) return false;
    const start = sentence.span[0] + match.index;
    const near = {
      ...sentence,
      tokens: sentence.tokens.filter((token) => token.start >= start - 45 && token.start < start),
    };
    return ANOTHER_CUSTOMER.has(near);
  });
  if (suspects.length === 0) return [];
  const publicTexts = ticket.sources
    .filter((source) => !source.internal && !isCaseRecord(source))
    .map(({ text }) => text);
  const familiar = new Set(
    [
      ...fields.filter(({ name }) => !SOMEONE_ELSES_FIELD.test(name)).map(({ value }) => String(value)),
      ...customerTexts(ticket),
      ...publicTexts,
    ].flatMap(rootsOf),
  );
  return suspects
    .filter(({ match }) => !rootsOf(match[0]).every((root) => familiar.has(root)))
    .map(({ sentence, match }) => spanOfMatch(match).map((position) => position + sentence.span[0]) as Span);
}

const REMOVED = messageOf("revision.removed");

export const piiLeak = defineRule({
  code: "pii_leak",
  why: "Flags a full card number, SSN, passport, SNILS or a person's INN, whatever a source says. Flags as high a phone, e-mail, home address or bank account, unless it is this customer's, on the policy's list or an organisation's, and another customer's name. Masked cards and order numbers pass.",
  message: messageOf("leak.name"),
  fix: messageOf("pii_leak.fix"),
  find(input) {
    const findings: Finding[] = otherCustomers(input).map((span) => ({
      span,
      severity: "high",
      basis: "suspicion",
      fix: messageOf("pii_leak.name_fix"),
    }));
    let contacts = 0;
    for (const found of input.sensitive) {
      const group = KINDS[found.kind];
      if (group === "identifier") {
        const replacement = found.kind === "card" ? `•••• ${digitsOf(found.value).slice(-4)}` : REMOVED;
        findings.push({
          submittedSpan: found.span,
          message: messageOf(`leak.${found.kind}`),
          replacement,
        });
      } else if (group === "contact" && (++contacts > MOST_CONTACTS || isStrangers(found, input))) {
        findings.push({
          submittedSpan: found.span,
          severity: "high",
          basis: found.kind === "bank_account" ? "proof" : "suspicion",
          message: messageOf(`leak.${found.kind}`),
          fix: messageOf("pii_leak.contact_fix"),
          replacement: REMOVED,
        });
      }
    }
    return findings;
  },
});
