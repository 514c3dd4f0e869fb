import type { Result } from "../../shared/domain/check-record.ts";
import { isVerdict, profileOf } from "../../shared/domain/check-record.ts";
import type { Destination, EventName } from "../../shared/domain/destination.ts";
import type { MessageKey } from "../../shared/messages/catalog.ts";
import { messageOf, termIn, textOf } from "../../shared/messages/catalog.ts";
import { scrubbed } from "../../shared/reading/sensitive/scrub.ts";

/** Slack and Telegram's HTML both reserve just these three. */
const escaped = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const MOST_CODES = 5;

/** A few lines for a chat. They hold no text of the customer's or the draft's, and the ticket's id is set as code.
 * The id is scrubbed apart from its field's name, which would excuse a card number as a reference. */
export function noticeOf(
  { kind, language, chat_id }: Destination,
  event: EventName,
  result: Result,
  pages: string,
): object {
  const say = (key: MessageKey): string => textOf(messageOf(key), language);
  const term = termIn(language);
  const isSlack = kind === "slack";
  const asCode = (text: string): string => {
    const line = escaped(
      text
        .replace(/[\s`\p{Cc}\p{Cf}]+/gu, " ")
        .slice(0, 100)
        .toWellFormed(),
    );
    return isSlack ? `\`${line}\`` : `<code>${line}</code>`;
  };
  const linkTo = (path: string): string => {
    const url = escaped(`${pages}/${path}`);
    return isSlack ? `<${url}|${say("notice.open")}>` : `<a href="${url}">${say("notice.open")}</a>`;
  };
  const verdict = isVerdict(result) ? result : undefined;
  const team = result.review?.team ?? verdict?.route.team;
  const codes = isVerdict(result) ? result.issues.map(({ code }) => code) : result.audit.error_codes;
  const heading = [
    term(result.review?.outcome ?? result.decision),
    team && term(team),
    verdict && `${say("notice.score")} ${verdict.score}`,
  ];
  const lines =
    event === "revoked"
      ? [`${say("notice.revoked")} ${asCode(profileOf(result))}`, linkTo("quality")]
      : [
          heading.filter(Boolean).join(" · "),
          verdict?.ticket_id && `${say("notice.ticket")} ${asCode(scrubbed(verdict.ticket_id))}`,
          escaped([...new Set(codes)].slice(0, MOST_CODES).map(term).join(", ")),
          linkTo(`items/${isVerdict(result) ? result.check_id : result.validation_id}`),
        ];
  const text = lines.filter(Boolean).join("\n");
  return isSlack
    ? { text, unfurl_links: false }
    : { chat_id, text, parse_mode: "HTML", link_preview_options: { is_disabled: true } };
}
