import { isVerdict } from "../../../shared/domain/check-record.ts";
import { messageOf, textOf } from "../../../shared/messages/catalog.ts";
import type { ItemDetails } from "../item-actions.ts";

/** What an item's two editors hold before the reviewer types: what an earlier reviewer handed on, or else the gate's own. */
export function startingTexts({ result, request }: ItemDetails): { text: string; question: string } {
  const wanted = isVerdict(result) ? result.missing_information.map((line) => `- ${line}`) : [];
  const opening = textOf(messageOf("actions.question_opening"), isVerdict(result) ? result.audit.language : undefined);
  const { text = request?.draft_reply ?? "", question = wanted.length > 0 ? [opening, ...wanted].join("\n") : "" } =
    result.review?.unsent ?? {};
  return { text, question };
}
