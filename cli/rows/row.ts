import type { InputError } from "../../shared/domain/input-error.ts";

/** One request from a file, or why it could not be read. `place` is where a person finds it: "line 7", "row 3". */
export type Row = { place: string } & ({ value: unknown } | { error: InputError });
