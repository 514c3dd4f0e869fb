import { spansOf } from "../../../shared/basics/span.ts";
import { messageOf } from "../../../shared/messages/catalog.ts";
import { withWords } from "../../../shared/reading/languages/packs.ts";
import { defineRule } from "../rule.ts";

const LONG_PARAGRAPH = /[^\n]{300,}/g;
const WALL = 900;
const NEXT_STEP = withWords(/(?<!\p{L})<long_steps.next_step>(?!\p{L})/giu);

export const longSteps = defineRule({
  code: "long_steps",
  basis: "suspicion",
  why: 'Flags a paragraph of over 900 characters, and one of over 300 that strings three or more steps together with "then".',
  message: messageOf("long_steps.message"),
  fix: messageOf("long_steps.fix"),
  find: ({ draft: { plain, body } }) =>
    spansOf(plain.text, LONG_PARAGRAPH)
      .filter(([start, end]) => end - start > WALL || (plain.text.slice(start, end).match(NEXT_STEP)?.length ?? 0) >= 3)
      .filter(([start, end]) => body.some(({ span }) => span[0] >= start && span[0] < end))
      .map((span) => ({ span })),
});
