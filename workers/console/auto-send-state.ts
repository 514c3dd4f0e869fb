import type { Controls } from "../../shared/domain/controls.ts";
import type { Profile } from "../../shared/domain/profile.ts";
import { lapseOf } from "../../shared/domain/release.ts";
import { type Message, messageOf } from "../../shared/messages/catalog.ts";
import type { Config } from "../../shared/policy/config.ts";

export interface AutoSendState {
  profile: Profile;
  /** Every reason for which none of the profile's drafts goes out by itself. Empty while some do. */
  holds: Message[];
  isCertified: boolean;
}

export function autoSendStateOf(profile: Profile, config: Config, { stop, certificates }: Controls): AutoSendState {
  const { enabled, tiers, scored_by, require_certificate } = profile.auto_send;
  const { certificate, revocation } = certificates.get(profile.name) ?? {};
  const lapse = certificate && lapseOf(certificate, config.pipelineHash(profile));
  const { DRAFTGATE_MODEL, DRAFTGATE_FALLBACK_MODEL } = config.environment;
  const hasJudge = DRAFTGATE_MODEL
    ? scored_by.includes("primary") || (DRAFTGATE_FALLBACK_MODEL && scored_by.includes("fallback"))
    : scored_by.includes("builtin");
  const holds = [
    stop && messageOf("route.stopped"),
    profile.shadow && messageOf("route.shadow"),
    (!enabled || tiers.length === 0) && messageOf("route.auto_send_off"),
    profile.forbidden_actions?.includes("send_without_review") && messageOf("route.review_forbidden"),
    !hasJudge && messageOf(DRAFTGATE_MODEL ? "controls.no_trusted_model" : "controls.no_model"),
    revocation ? messageOf("route.revoked") : lapse && messageOf(`route.certificate_${lapse}`),
    require_certificate && !certificate && messageOf("route.certificate_absent"),
  ];
  return { profile, holds: holds.filter((hold): hold is Message => Boolean(hold)), isCertified: Boolean(certificate) };
}
