import { parseJson } from "../../shared/basics/json.ts";
import { isMissingValue } from "../../shared/domain/missing-value.ts";
import type { Message } from "../../shared/messages/catalog.ts";
import { messageOf } from "../../shared/messages/catalog.ts";
import { tokenize } from "../../shared/reading/text/tokens.ts";
import { packPhrases } from "../../shared/reading/text/word-list.ts";
import type { Finding, RuleInput } from "./rule.ts";

/** Words that no sentence ends with. */
const LEADS_ON = packPhrases("not_a_reply.leads_on");

const FAILURE =
  /^(?:\w*(?:Error|Exception)(?: code)?:[^\n]*$|Agent stopped due to|(?:Request|Connection) timed out\.?$)/;
const SHORTEST_ECHO = 4;

const wordsOf = (text: string): string[] => tokenize(text).map(({ word }) => word);

function isCutOff({ draft: { sentences } }: RuleInput): boolean {
  const last = sentences.at(-1);
  if (last?.region !== "body") return false;
  const isUnpunctuated = /\s\p{Ll}+\s*$/u.test(last.text);
  return isUnpunctuated && LEADS_ON.all(last).some(({ to }) => to === last.tokens.length);
}

function isEcho({ draft, ticket }: RuleInput): boolean {
  const words = draft.sentences.flatMap(({ tokens }) => tokens.map(({ word }) => word));
  return (
    words.length >= SHORTEST_ECHO &&
    ticket.message.length < 2 * draft.submitted.length &&
    words.join() === wordsOf(ticket.message).join()
  );
}

/** What a drafting step hands on when it failed, or when the wrong field was mapped. */
const FAULTS: [test: (input: RuleInput, text: string) => boolean, message: Message][] = [
  [
    ({ draft }, text) =>
      isMissingValue(text) || !(draft.own.some(({ tokens }) => tokens.length > 0) || /<img\b/i.test(draft.submitted)),
    messageOf("template_residue.says_nothing"),
  ],
  [(_, text) => /^[[{]/.test(text) && parseJson(text) !== undefined, messageOf("template_residue.raw_json")],
  [({ draft }, text) => draft.sentences.length <= 2 && FAILURE.test(text), messageOf("template_residue.program_error")],
  [isEcho, messageOf("template_residue.echo")],
  [isCutOff, messageOf("template_residue.cut_off")],
];

const FIX = messageOf("template_residue.rewrite_fix");

/** One finding when the draft as a whole is no reply. */
export function notAReply(input: RuleInput): Finding[] {
  const text = input.draft.plain.text.trim();
  const fault = FAULTS.find(([test]) => test(input, text));
  return fault ? [{ message: fault[1], fix: FIX }] : [];
}
