import { dirname, join } from "node:path";
import { Piscina } from "piscina";
import { once } from "../shared/basics/once.ts";
import { InputError } from "../shared/domain/input-error.ts";
import { type ReadUpload, UPLOAD_LIMITS } from "../shared/domain/ports/uploads.ts";
import { fileFault } from "../shared/files/row.ts";
import { messageOf, textOf } from "../shared/messages/catalog.ts";
import { PACKAGE_FILE } from "../shared/policy/files.ts";
import type read from "./upload-thread.ts";
import type { UploadTask } from "./upload-thread.ts";

/** A packed file can unpack to far more than its size, outside the thread's heap, so the whole process is watched. */
const MOST_GROWTH_BYTES = 400 * 2 ** 20;

const thread = once(
  () =>
    new Piscina<UploadTask, Awaited<ReturnType<typeof read>>>({
      filename: join(dirname(PACKAGE_FILE), "dist/workers/upload-thread.js"),
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: 5000,
      niceIncrement: 10,
      resourceLimits: { maxOldGenerationSizeMb: 256 },
    }),
);

async function inThread<T>(task: UploadTask): Promise<T> {
  if (task.bytes.length > UPLOAD_LIMITS.file_bytes)
    throw fileFault("file.too_large", { most: UPLOAD_LIMITS.file_bytes / 1e6 });
  const [stop, start, before] = [new AbortController(), Date.now(), process.memoryUsage.rss()];
  const watch = setInterval(() => {
    if (Date.now() - start > UPLOAD_LIMITS.reading_ms || process.memoryUsage.rss() - before > MOST_GROWTH_BYTES)
      stop.abort();
  }, 25);
  const answer = await thread()
    .run(task, { signal: stop.signal })
    .catch(() => ({ fault: textOf(messageOf("file.too_heavy")) }))
    .finally(() => clearInterval(watch));
  if ("fault" in answer) throw new InputError("invalid_file", answer.fault);
  return JSON.parse(answer.json);
}

/** Reads each file in a thread, which is ended when it takes too much time or memory. */
export const readUpload: ReadUpload = {
  articles: (file) => inThread(file),
  sheet: (file, encoding) => inThread({ ...file, encoding }),
};
