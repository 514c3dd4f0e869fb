import { z } from "zod";
import { ProfileSettings } from "./profile.ts";

/** The settings that a lead can change in a form. */
export const EditableSettings = ProfileSettings.pick({
  forbidden_phrases: true,
  company_rules: true,
  severities: true,
  thresholds: true,
  allow: true,
  shadow: true,
  auto_send: true,
});
export type EditableSettings = z.infer<typeof EditableSettings>;
export type SettingName = keyof EditableSettings;

export const SETTING_NAMES = Object.keys(EditableSettings.shape) as SettingName[];

/** A file of a knowledge base that a lead uploaded. Its articles are stored under `hash`. */
export interface Upload {
  name: string;
  hash: string;
  articles: number;
  characters: number;
  by: string;
  at: string;
}

/** All that leads have laid over policy.yaml, by profile. A setting here takes the place of the same one in the file. */
export interface Edits {
  settings: Partial<Record<string, Partial<Record<SettingName, unknown>>>>;
  uploads: Partial<Record<string, Upload[]>>;
}

export const NO_EDITS: Edits = { settings: {}, uploads: {} };

/** One line of the log of what leads changed. */
export const ChangeNote = z.object({
  at: z.string(),
  by: z.string(),
  kind: z.enum([
    "settings",
    "uploaded",
    "removed",
    "restored",
    "sample",
    "sample_dropped",
    "certified",
    "stopped",
    "resumed",
    "first_login",
  ]),
  profile: z.string().optional(),
  subjects: z.array(z.string()).optional().describe("The settings, the files or the figure that it was about."),
  note: z.string().optional(),
  version: z.int().optional().describe("The version of the policy that it made."),
});
export type ChangeNote = z.infer<typeof ChangeNote>;

export const byNow = (by: string): Pick<ChangeNote, "by" | "at"> => ({ by, at: new Date().toISOString() });

/** Version 0 is the file alone. */
export interface PolicyVersion {
  number: number;
  edits: Edits;
}
