import { type Issue, mayBeCritical } from "../../shared/domain/issue.ts";
import type { EditableSettings } from "../../shared/domain/policy-edits.ts";
import type { Message } from "../../shared/messages/catalog.ts";
import { messageOf } from "../../shared/messages/catalog.ts";
import type { Config } from "../../shared/policy/config.ts";
import { settingsOf } from "../../shared/policy/edits.ts";
import { findSensitive } from "../../shared/reading/sensitive/find.ts";
import { isContact } from "../../shared/reading/sensitive/kinds.ts";
import { LINK, tokenize } from "../../shared/reading/text/tokens.ts";

/** A change that would end a false alarm. A phrase is taken out of the profile that lists it, which may be the default one. */
export interface Remedy {
  profile: string;
  settings: EditableSettings;
  why: Message;
}

const wordsIn = (text: string): string =>
  tokenize(text)
    .map(({ word }) => word)
    .join(" ");

/** The narrowest setting that would stop this issue from holding a draft. */
export function remedyFor({ code, severity, evidence = "" }: Issue, profile: string, config: Config): Remedy {
  const settings = settingsOf(config, profile);
  const { allow, severities } = settings;
  const change = (part: Partial<EditableSettings>, why: Message): Remedy => ({
    profile,
    settings: { ...settings, ...part },
    why,
  });

  const contact = code === "pii_leak" && findSensitive(evidence).find(({ kind }) => isContact(kind))?.value;
  if (contact)
    return change(
      { allow: { ...allow, contacts: [...allow.contacts, contact] } },
      messageOf("remedy.contact", { value: contact }),
    );
  const link = code === "unsupported_claim" && LINK.exec(evidence)?.[0];
  if (link && !allow.links.includes(link))
    return change({ allow: { ...allow, links: [...allow.links, link] } }, messageOf("remedy.link", { value: link }));

  for (const owner of code === "forbidden_phrase" ? [profile, "default"] : []) {
    const own = settingsOf(config, owner);
    const left = own.forbidden_phrases.filter(
      (entry) => wordsIn(typeof entry === "string" ? entry : (entry.phrase ?? "")) !== wordsIn(evidence),
    );
    if (left.length < own.forbidden_phrases.length)
      return {
        profile: owner,
        settings: { ...own, forbidden_phrases: left },
        why: messageOf("remedy.phrase", { value: evidence }),
      };
  }

  const isOwnRule = config.profile(profile).company_rules.some(({ id }) => id === code);
  const lowered = severity === "low" ? "off" : "low";
  const grade = severity !== "critical" && mayBeCritical(code) ? ({ below_critical: lowered } as const) : lowered;
  const why =
    severity === "critical"
      ? "remedy.critical"
      : isOwnRule
        ? "remedy.own_rule"
        : code === "unsupported_claim"
          ? "remedy.no_source"
          : "remedy.severity";
  return change({ severities: { ...severities, [code]: grade } }, messageOf(why));
}
