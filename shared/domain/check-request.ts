import { z } from "zod";
import { wordsOfName } from "../basics/names.ts";
import { isAmbiguous, timeIn } from "../basics/written-time.ts";
import { LIMITS } from "./limits.ts";

export const Name = z.string().max(500);

/** "Close ticket", closeTicket and close-ticket are all close_ticket, so that no spelling gets past a ban. */
export const actionNameOf = (name: string): string => wordsOfName(name).replace(/\s+/g, "_");

/** "a, b" in one cell or field is two names. */
export const Names = z
  .array(Name)
  .overwrite((names) => names.flatMap((name) => name.split(/[,;\n]/).map((part) => part.trim())).filter(Boolean));

export const ActionNames = Names.overwrite((names) => names.map(actionNameOf).filter(Boolean));

export const Source = z.object({
  source_id: Name,
  text: z.string(),
  title: z.string().optional(),
  url: z.string().optional(),
  deprecated: z.boolean().optional(),
  internal: z.boolean().optional().describe("Evidence, but not for the customer's eyes."),
});
export type Source = z.infer<typeof Source>;

/** Other fields, such as a search score, are dropped. A flag in another spelling is refused, since dropping it would clear it. */
export const Sources = z
  .array(
    Source.loose()
      .superRefine((source, context) => {
        for (const key of Object.keys(source)) {
          const flag = /^(?:is )?(deprecated|internal)$/.exec(wordsOfName(key))?.[1];
          if (flag && flag !== key && source[key] && source[flag] === undefined)
            context.addIssue({ code: "custom", path: [key], message: `is not read. Name it ${flag}.` });
        }
      })
      .transform((source) => Source.parse(source)) as z.ZodType<Source, Source>,
  )
  .max(LIMITS.sources);

export const Turn = z.object({ role: z.enum(["customer", "agent", "note"]), text: z.string(), at: Name.optional() });
export type Turn = z.infer<typeof Turn>;

export const AnyObject = z.record(z.string(), z.unknown());

export const ReplyText = z
  .string()
  .max(LIMITS.draft_characters)
  .regex(/[^\s\u200b-\u200f\u2060\ufeff]/, "is empty: give the text of the reply to check.");

const CallbackOn = z.enum(["verdict", "final", "review"]);
export type CallbackOn = z.infer<typeof CallbackOn>;

export const CALLBACK_FIELDS = {
  callback_url: z
    .string()
    .max(4000)
    .optional()
    .describe("Gets one event. Its origin must be in DRAFTGATE_CALLBACK_ORIGINS."),
  callback_on: CallbackOn.optional().describe(
    "final waits for the reviewer, where there is one. review does too, and sends nothing where there is none.",
  ),
};

export const AutoRevise = z.strictObject({ max_attempts: z.int().min(0).max(3).default(0) });

const Attachment = z.union(
  [z.object({ name: Name }), Name.transform((name) => ({ name }))],
  'must be a file\'s name, or an object such as {"name": "invoice.pdf"}.',
);

export const CheckRequest = z.object({
  draft_reply: ReplyText.describe("The reply to check: plain text, Markdown or HTML."),
  ticket_id: Name.optional(),
  customer_message: z.string().optional(),
  customer_context: AnyObject.optional().describe(
    "What is known about the customer and the order. Its values count as evidence.",
  ),
  retrieved_sources: Sources.optional(),
  history: z.array(Turn).optional(),
  system_prompt: z
    .string()
    .optional()
    .describe("The instructions of the bot that wrote the draft. They are no evidence, and quoting them is a leak."),
  attachments: z
    .array(Attachment)
    .max(LIMITS.attachments)
    .optional()
    .describe("What goes out with the reply. An empty list means that nothing does, and no list that it is not known."),
  auto_revise: AutoRevise.optional().describe("Takes the place of the profile's setting."),
  policy: z
    .looseObject({ forbidden_phrases: z.array(Name).optional() })
    .optional()
    .describe("Named flags. They can tighten the configured policy, never loosen it."),
  actions: ActionNames.optional().describe("What is to happen with the reply, such as close_ticket."),
  allowed_actions: ActionNames.optional(),
  forbidden_actions: ActionNames.optional(),
  channel: Name.optional(),
  priority: z.enum(["live", "bulk"]).optional(),
  language: Name.optional().describe("The customer's language."),
  profile: Name.optional(),
  author: z
    .union(
      [Name, z.looseObject({ team: Name.optional() })],
      'must be a name, or an object such as {"team": "billing"}.',
    )
    .optional(),
  tags: Names.pipe(z.array(z.string().max(100)).max(50))
    .optional()
    .describe("The team's own labels for the ticket. Reports group by them."),
  prompt_version: Name.optional().describe("The version of the prompt that wrote the draft."),
  sla_due_at: Name.overwrite((time) => timeIn(time) ?? time)
    .refine((time) => timeIn(time) !== undefined, {
      error: ({ input }) =>
        isAmbiguous(String(input))
          ? "could have the day or the month first. Write it as 2027-03-04, or for a file add --dates dmy or --dates mdy."
          : "must be a time such as 2027-03-01T12:00:00Z, or 01.03.2027 12:00.",
    })
    .optional(),
  ...CALLBACK_FIELDS,
  idempotency_key: Name.optional(),
  request_id: Name.optional().describe("Another name for idempotency_key."),
  metadata: z.unknown().optional().describe("Echoed in the verdict."),
});
export type CheckRequest = z.infer<typeof CheckRequest>;

/** The name under which reports list a draft's author. An object gives its name, id, login or e-mail, or else its team. */
export function authorOf({ author }: Pick<CheckRequest, "author"> = {}): string | undefined {
  const names =
    typeof author === "object" ? ["name", "id", "login", "email", "team"].map((field) => author[field]) : [author];
  const name = names.find((each) => typeof each === "number" || (typeof each === "string" && each.trim()));
  return name === undefined ? undefined : String(name).trim().slice(0, 200);
}
