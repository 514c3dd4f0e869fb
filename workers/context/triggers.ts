import type { Team } from "../../shared/domain/verdict.ts";
import { packPhrases, type WordList } from "../../shared/reading/text/word-list.ts";

export interface Trigger {
  trigger: string;
  team: Team;
  words: WordList;
  /** A threat counts even when it is conditional. An incident counts only when it has happened. */
  isThreat?: true;
}

export const TRIGGERS: Trigger[] = [
  {
    trigger: "legal_threat",
    team: "legal",
    isThreat: true,
    words: packPhrases("triggers.legal_threat"),
  },
  {
    trigger: "data_rights",
    team: "legal",
    isThreat: true,
    words: packPhrases("triggers.data_rights"),
  },
  {
    trigger: "security_incident",
    team: "security",
    words: packPhrases("triggers.security_incident"),
  },
  {
    trigger: "chargeback",
    team: "billing",
    isThreat: true,
    words: packPhrases("triggers.chargeback"),
  },
  {
    trigger: "double_charge",
    team: "billing",
    words: packPhrases("triggers.double_charge"),
  },
  {
    trigger: "data_loss",
    team: "technical",
    words: packPhrases("triggers.data_loss"),
  },
  {
    trigger: "outage",
    team: "technical",
    words: packPhrases("triggers.outage"),
  },
];

/** Customers seldom use the term. These count when one message holds a phrase of each list. */
export const TOLD_IN_PARTS: (Pick<Trigger, "trigger" | "team"> & { parts: WordList[] })[] = [
  {
    trigger: "data_rights",
    team: "legal",
    parts: [packPhrases("triggers.data_rights_part_1"), packPhrases("triggers.data_rights_part_2")],
  },
  {
    trigger: "security_incident",
    team: "security",
    parts: [packPhrases("triggers.security_incident_part_1"), packPhrases("triggers.security_incident_part_2")],
  },
  {
    trigger: "security_incident",
    team: "security",
    parts: [packPhrases("triggers.someone_elses_data"), packPhrases("triggers.was_shown")],
  },
  {
    trigger: "chargeback",
    team: "billing",
    parts: [packPhrases("triggers.chargeback_part_1"), packPhrases("triggers.chargeback_part_2")],
  },
  {
    trigger: "double_charge",
    team: "billing",
    parts: [packPhrases("triggers.double_charge_part_1"), packPhrases("triggers.double_charge_part_2")],
  },
  {
    trigger: "data_loss",
    team: "technical",
    parts: [packPhrases("triggers.data_loss_part_1"), packPhrases("triggers.data_loss_part_2")],
  },
  {
    trigger: "outage",
    team: "technical",
    parts: [packPhrases("triggers.outage_part_1"), packPhrases("triggers.outage_part_2")],
  },
];

/** A writer who hands the ticket to one of these teams has seen what it is. */
export const HANDED_TO: [Trigger["trigger"], Team, WordList][] = [
  ["security_incident", "security", packPhrases("triggers.handed_to_security")],
  ["legal_threat", "legal", packPhrases("triggers.handed_to_legal")],
];
