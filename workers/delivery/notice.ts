import type { Result } from "../../shared/domain/check-record.ts";
import { isVerdict, profileOf } from "../../shared/domain/check-record.ts";
import type { Destination, EventName } from "../../shared/domain/destination.ts";
import { type Digest, digestLines } from "../../shared/evaluation/digest.ts";
import type { MessageKey } from "../../shared/messages/catalog.ts";
import { messageOf, termIn, textOf } from "../../shared/messages/catalog.ts";
import { scrubbed } from "../../shared/reading/sensitive/scrub.ts";

/** Slack and Telegram's HTML both reserve just these three. */
const escaped = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const MOST_CODES = 5;

interface Markup {
  /** Users' text as code, so that it mentions nobody and links to nothing. */
  asCode(text: string, most?: number): string;
  linkTo(path: string): string;
  bodyOf(text: string): object;
}

function markupFor({ kind, language, chat_id }: Destination, pages: string): Markup {
  const isSlack = kind === "slack";
  const open = textOf(messageOf("notice.open"), language);
  return {
    asCode(text, most = 100) {
      const line = escaped(
        text
          .replace(/[\s`\p{Cc}\p{Cf}]+/gu, " ")
          .slice(0, most)
          .toWellFormed(),
      );
      return isSlack ? `\`${line}\`` : `<code>${line}</code>`;
    },
    linkTo(path) {
      const url = escaped(`${pages}/${path}`);
      return isSlack ? `<${url}|${open}>` : `<a href="${url}">${open}</a>`;
    },
    bodyOf: (text) =>
      isSlack
        ? { text, unfurl_links: false }
        : { chat_id, text, parse_mode: "HTML", link_preview_options: { is_disabled: true } },
  };
}

export function digestNoticeOf(destination: Destination, digest: Digest, pages: string): object {
  const { asCode, linkTo, bodyOf } = markupFor(destination, pages);
  return bodyOf(
    [...digestLines(digest, destination.language, (text) => asCode(text, 200)), "", linkTo("team")].join("\n"),
  );
}

/** A few lines for a chat. They hold no text of the customer's or the draft's.
 * The ticket's id is scrubbed apart from its field's name, which would excuse a card number as a reference. */
export function noticeOf(destination: Destination, event: EventName, result: Result, pages: string): object {
  const say = (key: MessageKey): string => textOf(messageOf(key), destination.language);
  const term = termIn(destination.language);
  const { asCode, linkTo, bodyOf } = markupFor(destination, pages);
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
  return bodyOf(lines.filter(Boolean).join("\n"));
}
