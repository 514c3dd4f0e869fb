import type { WordsName } from "../reading/languages/packs.ts";
import { wordsNamed } from "../reading/languages/packs.ts";
import { type Columns, fieldsOf } from "./table.ts";

const namesFor = (lists: Record<string, WordsName>): Map<string, string> =>
  new Map(
    Object.entries(lists).flatMap(([field, list]) =>
      [...wordsNamed(list)].map((name): [string, string] => [name, field]),
    ),
  );

const SHARED = {
  ticket_id: "export.column.ticket_id",
  author: "export.column.author",
  tags: "export.column.tags",
} as const;

/** The names that helpdesks give the columns of a table with one row for each message, the likeliest first. */
export const USUAL_FOR_MESSAGES: Map<string, string> = namesFor({
  ...SHARED,
  role: "export.column.role",
  text: "export.column.text",
  public: "export.column.public",
  private: "export.column.private",
  at: "export.column.at",
});

/** The same for a table with one row for each reply. */
const USUAL_FOR_REPLIES: Map<string, string> = namesFor({
  ...SHARED,
  draft_reply: "export.column.draft_reply",
  customer_message: "export.column.customer_message",
  expected_decision: "export.column.expected_decision",
});

/** For finding the header, the separator and the sheet of a file whose columns nobody has named yet. */
export const ANY_USUAL_COLUMNS: Columns = {
  required: "draft_reply",
  renamed: new Map(),
  usual: new Map(
    ["text", ...wordsNamed("export.column.draft_reply"), ...wordsNamed("export.column.text")].map((name) => [
      name,
      "draft_reply",
    ]),
  ),
};

/** What each column of a header probably holds, and whether a row is one message. */
export function guessColumns(header: unknown[]): { fields: string[]; messages: boolean } {
  const guess = (usual: Map<string, string>): string[] => fieldsOf(header, { required: "", renamed: new Map(), usual });
  const [asMessages, asReplies] = [guess(USUAL_FOR_MESSAGES), guess(USUAL_FOR_REPLIES)];
  const messages = ["role", "text"].every((field) => asMessages.includes(field));
  return { fields: messages ? asMessages : asReplies, messages };
}
