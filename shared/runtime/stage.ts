import type { Outcome } from "../domain/failure.ts";
import type { Check, Run } from "../domain/submission.ts";
import type { NeedsOf, OutputOf, StageName } from "../domain/topology.ts";
import type { Config } from "../policy/config.ts";

export type StageInput<S extends StageName> = { check: Check } & { [N in NeedsOf<S>]: Outcome<OutputOf<N>> };

/** A stage is a function of its inputs and its ports. It knows nothing of Redis. */
export type Stage<S extends StageName, Ports = unknown> = (
  input: StageInput<S>,
  ports: Ports & Run & { config: Config },
) => Promise<OutputOf<S>> | OutputOf<S>;

/** The stages with their ports wired in. */
export type Stages = { [S in StageName]: (input: StageInput<S>, run: Run) => Promise<OutputOf<S>> | OutputOf<S> };
