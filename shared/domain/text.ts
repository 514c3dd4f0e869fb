import { z } from "zod";
import type { Message } from "../messages/catalog.ts";

export const SpanSchema = z.tuple([z.number(), z.number()]);

/** Text with its markup taken out, and the way back to the text as submitted. */
export const PlainText = z.object({
  text: z.string(),
  /** For each edit that changed the text, in order: where it lies in the plain text, and in the submitted one. */
  shifts: z.array(z.object({ plain: SpanSchema, submitted: SpanSchema })),
  regions: z.array(z.object({ kind: z.enum(["quoted", "signature", "hidden", "code"]), span: SpanSchema })),
});
export type PlainText = z.infer<typeof PlainText>;

/** A pack's code, `other` for a language whose pack has no rules, or `unknown` for a text too short to tell, such as "OK" or a number. */
export const TextLanguage = z.string();
export type TextLanguage = z.infer<typeof TextLanguage>;

/** Text with placeholders for secrets and personal data. A model takes nothing else, and only a Masker makes it. */
export type Masked = string & { readonly masked: unique symbol };

export const MessageSchema = z.object({
  key: z.string(),
  values: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
  note: z.string().optional(),
}) satisfies z.ZodType<Message>;
