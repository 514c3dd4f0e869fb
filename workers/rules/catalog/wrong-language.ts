import { messageOf } from "../../../shared/messages/catalog.ts";
import { sureLanguageOf } from "../../../shared/reading/text/language.ts";
import { customerLanguageOf, messageSentences } from "../../../shared/reading/ticket/ticket.ts";
import { defineRule } from "../rule.ts";

export const wrongLanguage = defineRule({
  code: "wrong_language",
  basis: "suspicion",
  why: "Flags a draft that is neither in the request's `language` nor in the language of the customer's message. Product names and code in Latin letters do not make a Russian reply English.",
  message: messageOf("wrong_language.message"),
  fix: messageOf("wrong_language.fix"),
  find({ draft, customerLanguage, ticket, request }) {
    if ([draft.language, customerLanguage].includes("unknown")) return [];
    if (draft.language !== customerLanguage && draft.language !== customerLanguageOf(ticket)) return [{}];
    if (draft.language !== "other" || request.language) return [];
    const [written, wanted] = [draft.body, messageSentences(ticket)].map(sureLanguageOf);
    return written && wanted && written !== wanted ? [{}] : [];
  },
});
