import type { Certificate, SequentialTest, Study } from "../certificate.ts";
import type { Controls } from "../controls.ts";
import type { Labels } from "../log-entry.ts";
import type { Stop } from "../review.ts";

export interface ControlStore {
  read(): Promise<Controls>;
  /** Turns the kill switch on, or off with undefined. */
  setStop(stop: Stop | undefined): Promise<void>;
  /** Replaces the profile's certificate, or removes it with undefined. Either ends a revocation. */
  setCertificate(profile: string, certificate: Certificate | undefined): Promise<void>;
}

/** Every figure of an eval or a week derives from counts that simply add up, so that no case need be held. */
export type Counts = Record<string, number>;

/** One week's counts, by profile. */
export type WeekCounts = Map<string, Counts>;

/** How long the weekly counts are kept. They hold no text and no id. */
export const QUALITY_WEEKS = 54;

/** Counts by week: the hash quality:MONDAY, with fields named PROFILE|COUNT. */
export interface Quality {
  /** Brings a check's week up to date with its labels. Call it after any of them changes. */
  recount(id: string): Promise<void>;
  weeks(mondays: string[]): Promise<WeekCounts[]>;
}

/** An audit that counts in a certificate's sequential test. `onRevoke` are the deliveries that its tripping starts. */
export interface Watch extends SequentialTest {
  profile: string;
  certificate_id: string;
  onRevoke: string[];
}

/** The drafts that wait for a blind label, in the sorted set `blind`, and the studies that drew some of them. */
export interface Samples {
  waiting(): Promise<number>;
  /** One of the first in line, at random, so that two labellers seldom meet. */
  next(): Promise<string | undefined>;
  /** A draft takes one label. */
  label(
    id: string,
    labels: Pick<Labels, "blind_good" | "blind_by" | "blind_at">,
    watch?: Watch,
  ): Promise<"taken" | "labelled" | "revoked">;
  /** Takes a label back, and puts the draft in line again. False when it has none. */
  unlabel(id: string, watch?: Watch): Promise<boolean>;
  studyOf(profile: string): Promise<Study | undefined>;
  /** False when the profile has a study already. */
  openStudy(study: Study): Promise<boolean>;
  /** Takes its unlabelled drafts out of the line too. */
  closeStudy(study: Study): Promise<void>;
}
