import { KINDS } from "../../../shared/reading/sensitive/kinds.ts";
import { defineRule } from "../rule.ts";

export const secretLeak = defineRule({
  code: "secret_leak",
  why: "A key that has been sent must be revoked. Flags vendors' keys, JWTs, private keys, credentials in URLs, passwords in prose and any secret of the ticket that the draft repeats, in quoted and hidden parts too. Hashes, UUIDs, promo codes and placeholders pass.",
  message: { en: "The reply holds a secret.", ru: "В ответе есть секрет." },
  fix: {
    en: "Remove it, and replace the secret if anyone else has seen it.",
    ru: "Уберите его из ответа и замените, если его мог увидеть кто-то ещё.",
  },
  find: ({ sensitive }) =>
    sensitive
      .filter(({ kind }) => KINDS[kind].group === "secret")
      .map(({ kind, span }) => ({
        submittedSpan: span,
        message: { en: `The reply holds ${KINDS[kind].name.en}.`, ru: `В ответе есть ${KINDS[kind].name.ru}.` },
        replacement: { en: "[removed]", ru: "[удалено]" },
      })),
});
