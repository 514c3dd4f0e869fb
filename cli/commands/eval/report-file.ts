import { appendFileSync, closeSync, createReadStream, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "../../../shared/domain/input-error.ts";
import type { EvalRun, MissKind } from "../../../shared/evaluation/run.ts";
import type { Language } from "../../../shared/messages/catalog.ts";
import { type Miss, reportMiss, reportStart } from "../../../workers/console/views/report.tsx";
import { REPORT_END } from "../../../workers/console/views/standalone.tsx";

export interface ReportFile {
  add(miss: Miss): void;
  write(run: EvalRun): Promise<void>;
}

const WORST_FIRST: MissKind[] = ["false_allow", "false_block", "other"];

/** Misses wait in temporary files until the figures are known. A path that cannot be written is refused now, before any case is paid for. */
export function openReport(path: string, language: Language): ReportFile {
  if (!/\.html?$/i.test(path)) throw new InputError("invalid_config", "--report must name a file that ends in .html.");
  try {
    closeSync(openSync(path, "a"));
  } catch (error) {
    throw new InputError("invalid_file", `${path} cannot be written (${(error as NodeJS.ErrnoException).code}).`);
  }
  const folder = mkdtempSync(join(tmpdir(), "draftgate-report-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  process.once("SIGINT", () => process.exit(130));
  return {
    add: (miss) => appendFileSync(join(folder, miss.kind), reportMiss(miss, language)),
    async write(run) {
      writeFileSync(path, reportStart(run, language));
      for (const kind of WORST_FIRST)
        for await (const part of createReadStream(join(folder, kind), { flags: "a+", start: 0 }))
          appendFileSync(path, part);
      appendFileSync(path, REPORT_END);
    },
  };
}
