import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { InputError } from "../../shared/domain/input-error.ts";
import type { Config } from "../../shared/policy/config.ts";

export interface Pair {
  premise: string;
  hypothesis: string;
}

/** Probabilities. What is left over is "neutral". */
export interface Entailment {
  entailed: number;
  contradicted: number;
}

export type LocalModel = (pairs: Pair[], signal: AbortSignal) => Promise<Entailment[]>;

export type ThreadReply = { id: number; results: Entailment[] } | { id: number; error: string };

export const PACKAGE = "@huggingface/transformers";

/** The NLI model that the config names, run in a thread of its own, or undefined when it names none. */
export function createLocalModel({ environment, policy }: Config): LocalModel | undefined {
  const model = environment.DRAFTGATE_LOCAL_MODEL ?? policy.grounding.local_model;
  if (!model) return undefined;
  try {
    createRequire(import.meta.url).resolve(PACKAGE);
  } catch {
    throw new InputError(
      "invalid_config",
      `A local grounding model is set, and it needs a package that is not installed. Run: ONNXRUNTIME_NODE_INSTALL=skip npm install --save-prod --no-save ${PACKAGE}@4.3`,
    );
  }
  const waiting = new Map<number, (reply: ThreadReply) => void>();
  let thread: Worker | undefined;
  let nextId = 0;

  function start(): Worker {
    const started = new Worker(new URL("./local-model-thread.js", import.meta.url), {
      workerData: { model, dtype: policy.grounding.local_model_dtype },
    });
    started.on("message", (reply: ThreadReply) => waiting.get(reply.id)?.(reply));
    started.on("error", (error) => {
      thread = undefined;
      for (const [id, settle] of waiting) settle({ id, error: (error as Error).message });
    });
    return started;
  }

  return (pairs, signal) =>
    new Promise((resolve, reject) => {
      const id = nextId++;
      const abandon = (): void => thread?.postMessage({ id, pairs: [] });
      waiting.set(id, (reply) => {
        waiting.delete(id);
        signal.removeEventListener("abort", abandon);
        // An idle model keeps no process alive.
        if (waiting.size === 0) thread?.unref();
        if ("error" in reply)
          reject(new InputError("invalid_config", `The local model "${model}" failed: ${reply.error}`));
        else resolve(reply.results);
      });
      signal.addEventListener("abort", abandon);
      thread ??= start();
      thread.ref();
      thread.postMessage({ id, pairs });
    });
}
