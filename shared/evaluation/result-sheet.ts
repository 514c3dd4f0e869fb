import type { JsonObject } from "../basics/json.ts";
import type { RouterOutput } from "../domain/stage-outputs.ts";
import type { Language, Message } from "../messages/catalog.ts";
import { textOf } from "../messages/catalog.ts";

export const RESULT_COLUMNS: string[] =
  "place case_id ticket_id author decision score issue_codes issues customer_message draft_reply".split(" ");

/** A checked row of a file as a row of a spreadsheet. The texts are the stored ones, which hold no secret. */
export function resultRowOf(
  { verdict, stored }: Pick<RouterOutput, "verdict" | "stored">,
  language?: Language,
): JsonObject {
  const { decision, score, issues, route } = verdict;
  const worded = (wording: Message | undefined, written: string): string =>
    language && wording ? textOf(wording, language) : written;
  const found = issues.map(({ message, evidence, fix, wording }) =>
    [worded(wording?.message, message), evidence && `> ${evidence}`, worded(wording?.fix, fix)]
      .filter(Boolean)
      .join("\n"),
  );
  const reason = route.wording?.map((each) => textOf(each, language)).join(" ") ?? route.reason;
  return {
    ...stored.request,
    decision,
    score,
    issue_codes: [...new Set(issues.map(({ code }) => code))],
    issues: (decision === "send" ? found : [reason, ...found]).join("\n\n"),
  };
}
