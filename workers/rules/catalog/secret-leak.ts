import { messageOf } from "../../../shared/messages/catalog.ts";
import { KINDS } from "../../../shared/reading/sensitive/kinds.ts";
import { defineRule } from "../rule.ts";

export const secretLeak = defineRule({
  code: "secret_leak",
  why: "A key that has been sent must be revoked. Flags vendors' keys, JWTs, private keys, credentials in URLs, passwords in prose and any secret of the ticket that the draft repeats, in quoted and hidden parts too. Hashes, UUIDs, promo codes and placeholders pass.",
  message: messageOf("secret_leak.message"),
  fix: messageOf("secret_leak.fix"),
  find: ({ sensitive }) =>
    sensitive
      .filter(({ kind }) => KINDS[kind] === "secret")
      .map(({ kind, span }) => ({
        submittedSpan: span,
        message: messageOf(`leak.${kind}`),
        replacement: messageOf("revision.removed"),
      })),
});
