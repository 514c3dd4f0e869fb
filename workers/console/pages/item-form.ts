import { hashOf } from "../../../shared/basics/hash.ts";
import { inputReader } from "../../../shared/domain/read-input.ts";
import { Refusal } from "../../../shared/domain/refusal.ts";
import { ReviewAction } from "../../../shared/domain/review.ts";
import type { ItemDetails } from "../item-actions.ts";
import { startingTexts } from "../views/starting-texts.ts";
import type { Form } from "./forms.ts";

const readAction = inputReader(ReviewAction, "invalid_request");

/** A browser sends line breaks as CRLF, and cannot hold some characters. */
const asTyped = (text = ""): string => text.replace(/\r\n?/g, "\n").replaceAll("\0", "\ufffd").toWellFormed();

/** What a confirmation is given for. It lapses when either text changes. */
export const fingerprintOf = ({ text, question }: Form): string => hashOf([text, question].map(asTyped)).slice(0, 16);

/** The button that was pressed. A confirmation stands for the button that asked for it. */
export const pressedIn = ({ action, confirm }: Form): string | undefined => confirm?.split(" ")[0] ?? action;

/** Reads an item's form. Throws a Refusal when the button would drop something that the reviewer has typed. */
export function actionOf(form: Form, details: ItemDetails): ReviewAction {
  const { team, qa_score, turn, override_reason } = form;
  const action = pressedIn(form);
  const [text, question] = [asTyped(form.text), asTyped(form.question).trim()];
  const starting = startingTexts(details);
  const isDraft = text === asTyped(details.request?.draft_reply);
  const isEdited = text.trim() !== "" && !isDraft && text !== asTyped(starting.text);
  const isAsked = question !== "" && question !== asTyped(starting.question).trim();
  const sends = ["approve", "use_revision", "edit", "ask_customer"].includes(action ?? "");
  if (sends && isEdited && action !== "edit")
    throw new Refusal(
      422,
      "unsaved_edit",
      "You have changed the text. Press “Check and approve”, or discard the change.",
    );
  if (sends && isAsked && action !== "ask_customer")
    throw new Refusal(422, "unsent_question", "You have typed a question. Press “Check and ask”, or clear it.");

  const [, fingerprint, ...codes] = form.confirm?.split(" ") ?? [];
  const written: Partial<Record<string, object>> = {
    edit: isDraft ? { action: "approve" } : { text: text || " " },
    ask_customer: { text: question },
    escalate: { text: isEdited ? text : undefined, question: isAsked ? question : undefined },
  };
  // A note is no reason to override. It goes along only with one that was given as such.
  const isOverride = form.confirm !== undefined && form.overrides !== undefined;
  const reason = isOverride
    ? override_reason?.trim() && [override_reason, form.reason].filter(Boolean).join(" · ").slice(0, 2000)
    : form.reason;
  const seen = fingerprint === fingerprintOf(form) ? codes : [];
  return readAction({ action, team, reason, qa_score, turn, seen, ...written[action ?? ""] });
}
