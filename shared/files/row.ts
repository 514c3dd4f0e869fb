import type { DateOrder } from "../basics/written-time.ts";
import { InputError } from "../domain/input-error.ts";
import type { Message, MessageKey } from "../messages/catalog.ts";
import { textOf } from "../messages/catalog.ts";

/** One request from a file, or why it could not be read. `place` is where a person finds it: "line 7", "row 3". */
export type Row = { place: string } & ({ value: unknown } | { error: InputError });

export interface ReadOptions {
  encoding: string;
  sheet?: string;
  /** Each row is one message, and not one check. */
  messages?: boolean;
  dates?: DateOrder;
}

/** Its message goes on from the file's name. */
export const fileFault = (key: MessageKey, values?: Message["values"]): InputError =>
  new InputError("invalid_file", textOf({ key, values }));

export const badRow = (place: string, key: MessageKey, values?: Message["values"]): Row => ({
  place,
  error: new InputError("invalid_request", textOf({ key, values })),
});
