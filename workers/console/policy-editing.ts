import { hashOf } from "../../shared/basics/hash.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import {
  byNow,
  type ChangeNote,
  type Edits,
  NO_EDITS,
  type PolicyVersion,
  type Upload,
} from "../../shared/domain/policy-edits.ts";
import type { Policies } from "../../shared/domain/ports/policies.ts";
import { type ReadUpload, UPLOAD_LIMITS, type UploadedFile } from "../../shared/domain/ports/uploads.ts";
import { Refusal } from "../../shared/domain/refusal.ts";
import type { User } from "../../shared/domain/review.ts";
import type { Config } from "../../shared/policy/config.ts";
import { withEdits } from "../../shared/policy/edits.ts";
import { scrubbed } from "../../shared/reading/sensitive/scrub.ts";
import type { Logger } from "../../shared/runtime/telemetry/logger.ts";

export interface EditingPorts {
  /** As its file has it. */
  config: Config;
  policies: Policies;
  readUpload: ReadUpload;
  logger: Logger;
}

/** What became of one uploaded file. `fault` says why it gave no text. */
export interface FileOutcome {
  name: string;
  fault?: string;
}

/** Makes the policy's versions. Each method that changes one throws a Refusal while the forms are read-only. */
export interface PolicyEditing {
  /** The latest without a number. While the forms are read-only, that is the file alone. */
  version(number?: number): Promise<PolicyVersion>;
  /** Throws a Refusal when someone has saved another version since `after`. */
  save(after: number, edits: Edits, change: Omit<ChangeNote, "at">): Promise<void>;
  /** Adds the files that give text, as one version. A file takes the place of one with the same name. */
  upload(profile: string, files: UploadedFile[], user: User): Promise<FileOutcome[]>;
  removeUploads(profile: string, names: string[], user: User): Promise<void>;
}

const sizeOf = (files: Upload[]): number => files.reduce((sum, { characters }) => sum + characters, 0);

export function createPolicyEditing({ config, policies, readUpload, logger }: EditingPorts): PolicyEditing {
  const isReadOnly = config.policy.forms === "read_only";

  function requireEditable(): void {
    if (isReadOnly) throw new Refusal(403, "read_only", "This policy is kept in its file, and the forms only show it.");
  }

  async function version(number?: number): Promise<PolicyVersion> {
    const found = isReadOnly ? { number: 0, edits: NO_EDITS } : await policies.version(number);
    if (!found) throw new Refusal(404, "not_found", "That version is no longer kept.");
    return found;
  }

  async function save(
    after: number,
    edits: Edits,
    change: Omit<ChangeNote, "at">,
    articles?: Record<string, string>,
  ): Promise<void> {
    requireEditable();
    // Edits that make no policy must never be stored, since every check would be refused.
    withEdits(config, edits);
    const note = change.note?.trim() ? scrubbed(change.note.trim().slice(0, 500)) : undefined;
    if (!(await policies.save(after, edits, { ...change, ...byNow(change.by), note }, articles)))
      throw new Refusal(
        409,
        "policy_moved",
        "Someone has changed the policy meanwhile, so nothing was saved. Look at what would change now.",
      );
    logger.warn({ by: change.by, kind: change.kind, profile: change.profile, version: after + 1 }, "policy changed");
  }

  return {
    version,
    save,

    async upload(profile, files, { name: by }) {
      requireEditable();
      const outcomes: FileOutcome[] = [];
      const read = new Map<string, Upload>();
      const articles: Record<string, string> = {};
      for (const file of files) {
        try {
          if (read.size >= UPLOAD_LIMITS.files || sizeOf([...read.values()]) > UPLOAD_LIMITS.characters) break;
          const found = await readUpload.articles(file);
          const [hash, characters] = [hashOf(found), found.reduce((sum, { text }) => sum + text.length, 0)];
          articles[hash] = JSON.stringify(found);
          read.set(file.name, { name: file.name, hash, articles: found.length, characters, ...byNow(by) });
          outcomes.push({ name: file.name });
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          outcomes.push({ name: file.name, fault: error.message });
        }
      }
      if (read.size === 0) return outcomes;
      const { number, edits } = await version();
      const all = [...(edits.uploads[profile] ?? []).filter(({ name }) => !read.has(name)), ...read.values()];
      if (outcomes.length < files.length || all.length > UPLOAD_LIMITS.files || sizeOf(all) > UPLOAD_LIMITS.characters)
        throw new Refusal(
          413,
          "knowledge_full",
          "A knowledge base takes 1,000 uploaded files and 5 million characters. Nothing was added.",
        );
      const uploads = { ...edits.uploads, [profile]: all.sort((a, b) => a.name.localeCompare(b.name)) };
      const kept = Object.fromEntries(Array.from(read.values(), ({ hash }) => [hash, articles[hash] as string]));
      await save(number, { ...edits, uploads }, { by, kind: "uploaded", profile, subjects: [...read.keys()] }, kept);
      return outcomes;
    },

    async removeUploads(profile, names, { name: by }) {
      const { number, edits } = await version();
      const { [profile]: own = [], ...others } = edits.uploads;
      const left = own.filter(({ name }) => !names.includes(name));
      const uploads = left.length > 0 ? { ...others, [profile]: left } : others;
      await save(number, { ...edits, uploads }, { by, kind: "removed", profile, subjects: names });
    },
  };
}
