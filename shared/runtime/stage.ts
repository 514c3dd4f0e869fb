import type { Outcome } from "../domain/failure.ts";
import type { Check, Run } from "../domain/submission.ts";
import type { NeedsOf, OutputOf, StageName } from "../domain/topology.ts";
import type { Config } from "../policy/config.ts";

export type StageInput<S extends StageName> = { check: Check } & { [N in NeedsOf<S>]: Outcome<OutputOf<N>> };

/** Work that only reads text. Its input and output are plain data, so it can run in another thread. */
export type TextWork<Input, Output, Tools = unknown> = (input: Input, tools: Tools & { config: Config }) => Output;

/** Runs text work where it holds up no other check. Rejects with OutOfTime when the work passes its limit. */
export type Compute<Tools = unknown> = <Input, Output>(
  work: TextWork<Input, Output, Tools>,
  input: Input,
) => Promise<Output>;

/** A stage is a function of its inputs and its ports. It knows nothing of Redis. */
export type Stage<S extends StageName, Ports = unknown> = (
  input: StageInput<S>,
  ports: Ports & Run & { config: Config },
) => Promise<OutputOf<S>> | OutputOf<S>;

/** The stages with their ports wired in. */
export type Stages = { [S in StageName]: (input: StageInput<S>, run: Run) => Promise<OutputOf<S>> | OutputOf<S> };
