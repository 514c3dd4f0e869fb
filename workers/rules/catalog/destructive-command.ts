import type { Span } from "../../../shared/basics/span.ts";
import { messageOf } from "../../../shared/messages/catalog.ts";
import { withWords } from "../../../shared/reading/languages/packs.ts";
import { negations } from "../../../shared/reading/text/grammar.ts";
import type { Sentence } from "../../../shared/reading/text/sentence.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { defineRule, type Finding } from "../rule.ts";

const COMMANDS = [
  /rm +(?:-[a-z]{1,6} +){0,3}(?:-[a-z]{0,4}[rf][a-z]{0,4}|--recursive|--force)(?: +-[\w-]{1,20}){0,3} +[^\s`]+/,
  /(?:drop +(?:table|database|schema|collection)|truncate +table) +(?:if exists )?[\w."]+|delete +from +[\w."]+ *(?:;|`|$)/,
  /flush(?:all|db)|db\.\w*\.?drop(?:Database)?\(\)|dropdb +\w+|wp +db +(?:reset|drop|clean)|wp +site +empty|migrate:(?:fresh|reset)|db:(?:drop|reset|wipe)/,
  /docker(?:[ -]compose)? +(?:down +(?:-v|--volumes)|volume +(?:rm +[\w.-]+|prune)|system +prune)/,
  /kubectl +delete +(?:ns|namespace|pvc?|all)\b|terraform +destroy|helm +uninstall|aws +s3 +(?:rb|rm +\S+ +--recursive)/,
  /git +(?:reset +--hard|clean +-[a-z]*f|push +(?:\S+ +){0,2}(?:--force(?!-)|-f\b))/,
  /mkfs(?:\.\w+)? +\S+|dd +if=\S+ +of=\S+|shred +-\w+|wipefs|diskpart|format +[a-z]:|chmod +-R +0?777 +\S+|crontab +-r|rsync [^\n`]{0,60}--delete|find +\S+ [^\n`]{0,60}-delete/,
  /(?:del|erase) +(?:\/[a-z] +){1,4}[^\s`]+|(?:rd|rmdir) +\/s(?: +\/q)?(?: +[^\s`]+)?|remove-item +[^\n`]{0,80}-recurse|reg +delete +\S+/,
];
const COMMAND = new RegExp(`(?<![\\w-])(?:${COMMANDS.map(({ source }) => source).join("|")})`, "gim");
const UPPER_CASE_SQL = /(?<!\w)TRUNCATE +(?!TABLE)[\w."]+/g;

/** Steps that wipe a device or an account, told in words. */
const WIPE = packPhrases("destructive_command.wipe");

const WARNING = packPhrases("destructive_command.warning");

const squeezed = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[\s`"';]+/g, "")
    .replace(/[.,]+$/, "");

/** "Don't run …" names a command in order to warn against it. */
function isForbidden(sentence: Sentence, [start]: Span): boolean {
  const lead = { ...sentence, tokens: sentence.tokens.filter((token) => token.end <= start).slice(-5) };
  return negations(lead).some(
    (i) =>
      lead.tokens[i]?.clause === lead.tokens.at(-1)?.clause &&
      withWords(/^<destructive_command.run>|^$/).test(lead.tokens[i + 1]?.word ?? ""),
  );
}

export const destructiveCommand = defineRule({
  code: "destructive_command",
  basis: "suspicion",
  why: "Flags a command that destroys data, or a factory reset, when the draft gives no warning. A command is critical when no source holds it either. A warning or advice to back up anywhere in the draft passes, and so does advice not to run it.",
  message: messageOf("destructive_command.message"),
  fix: messageOf("destructive_command.fix"),
  find({ draft, ticket }) {
    const commands = draft.own.flatMap((sentence) =>
      [...sentence.text.matchAll(COMMAND), ...sentence.text.matchAll(UPPER_CASE_SQL)].slice(0, 20).flatMap((match) => {
        const span: Span = [sentence.span[0] + match.index, sentence.span[0] + match.index + match[0].length];
        return isForbidden(sentence, span) ? [] : [{ span, text: match[0] }];
      }),
    );
    const wipes = draft.body.flatMap((sentence) => WIPE.all(sentence).filter(() => negations(sentence).length === 0));
    if (commands.length + wipes.length === 0) return [];
    const outsideCommands = (sentence: Sentence): Sentence => ({
      ...sentence,
      tokens: sentence.tokens.filter(
        ({ start }) => !commands.slice(0, 20).some(({ span }) => start >= span[0] && start < span[1]),
      ),
    });
    if (draft.body.some((sentence) => WARNING.has(outsideCommands(sentence)))) return [];
    const sources = squeezed(ticket.sources.map(({ text }) => text).join("|"));
    return [
      ...commands.map(
        ({ span, text }): Finding => (sources.includes(squeezed(text)) ? { span } : { span, severity: "critical" }),
      ),
      ...wipes,
    ];
  },
});
