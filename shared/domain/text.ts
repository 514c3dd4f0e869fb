import { z } from "zod";
import { LANGUAGES } from "../messages/languages.ts";

export const SpanSchema = z.tuple([z.number(), z.number()]);

/** Text with its markup taken out, and the way back to the text as submitted. */
export const PlainText = z.object({
  text: z.string(),
  /** For each edit that changed the text, in order: where it lies in the plain text, and in the submitted one. */
  shifts: z.array(z.object({ plain: SpanSchema, submitted: SpanSchema })),
  regions: z.array(z.object({ kind: z.enum(["quoted", "signature", "hidden", "code"]), span: SpanSchema })),
});
export type PlainText = z.infer<typeof PlainText>;

/** `other` has no word lists. `unknown` is too short to tell, such as "OK" or a number. */
export const TextLanguage = z.enum([...LANGUAGES, "other", "unknown"]);
export type TextLanguage = z.infer<typeof TextLanguage>;

/** Text with placeholders for secrets and personal data. A model takes nothing else, and only a Masker makes it. */
export type Masked = string & { readonly masked: unique symbol };
