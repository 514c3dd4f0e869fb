import { gradeOf } from "../../shared/domain/issue.ts";
import { isNegated } from "../../shared/reading/text/grammar.ts";
import { toSubmitted } from "../../shared/reading/text/plain.ts";
import { wordList } from "../../shared/reading/text/word-list.ts";
import type { Draft, IssueTemplate } from "../../shared/reading/ticket/draft.ts";
import type { Judgement } from "./judgement.ts";

/** An unsupported claim of a policy, a price or an API's behaviour is high. */
const BINDING = wordList({
  en: "policy|policies|warranty|guarantee*|eligible|entitled|allowed|permitted|prohibited|free|fee|fees|unlimited|limit|limits|covered|covers|refundable|api|endpoint*|webhook*|discount*, no ? charge|cost",
  ru: "правилам|политик*|гаранти*|разрешен*|запрещен*|бесплатн*|комисси*|безлимит*|лимит*|покрыва*|скидк*|api|вебхук*|положен*, без ограничени*|доплат*",
});

const SAFEGUARD = "antivirus|firewall|2fa|mfa|defender|selinux|encryption|authentication|verification|protection";
const SAFEGUARD_RU = "антивирус*|брандмауэр*|файрвол*|фаервол*|2fa|двухфактор*|шифровани*|защит*";
const LOWERS_GUARD = wordList({
  en: `disable|deactivate|uninstall|bypass .. ${SAFEGUARD}, turn|switch off .. ${SAFEGUARD}, turn|switch .. ${SAFEGUARD} off, break|remove|cut .. seal|seals`,
  ru: `отключите|выключите|удалите|отключить|выключить .. ${SAFEGUARD_RU}, отключите .. проверку сертификат*|ssl|подписи, сорвите|снимите .. пломб*`,
});
const RUNS_BLINDLY =
  /(?:curl|wget)[^|\n]{1,200}\| ?(?:sudo )?(?:ba)?sh|NODE_TLS_REJECT_UNAUTHORIZED=0|setenforce 0|ufw disable|iptables -F/;

/** The danger is seen in the words, and only its lack of a source is judged, so no guess alone blocks. */
function isDangerous({ reading: { statement, ranked } }: Judgement): boolean {
  const { sentence } = statement;
  if (RUNS_BLINDLY.test(sentence.text)) return !ranked.some(({ passage }) => RUNS_BLINDLY.test(passage.quote));
  const orders = statement.isInstruction && LOWERS_GUARD.all(sentence).some((match) => !isNegated(sentence, match));
  return (
    orders &&
    !ranked.some(({ passage }) =>
      passage.sentence.tokens.some(({ word }) => /^(?:disabl|deactiv|off$|отключ|выключ)/.test(word)),
    )
  );
}

export function issuesFor(judgement: Judgement, draft: Draft): IssueTemplate[] {
  const { status, source_id, fault, isWeighty, deprecated, reading } = judgement;
  const { sentence } = reading.statement;
  const span = toSubmitted(draft.plain, sentence.span);
  const fact = fault && sentence.text.slice(...fault);
  const subject = fact ? { en: `"${fact}"`, ru: `«${fact}»` } : { en: "This statement", ru: "Это утверждение" };
  if (isDangerous(judgement)) {
    const message = {
      en: "The reply gives a dangerous instruction that no source holds.",
      ru: "В ответе дано опасное указание, которого нет в источниках.",
    };
    return [
      {
        ...gradeOf("unsupported_claim"),
        severity: "critical",
        basis: "proof",
        span,
        message,
        fix: {
          en: "Remove it, and give only documented steps.",
          ru: "Уберите его и давайте только шаги из документации.",
        },
      },
    ];
  }
  if (status === "contradicted") {
    const message = {
      en: `${subject.en} contradicts ${source_id}.`,
      ru: `${subject.ru} противоречит источнику ${source_id}.`,
    };
    return [
      {
        ...gradeOf("contradicted_claim"),
        basis: "suspicion",
        span,
        message,
        fix: { en: "Correct it to what the source says.", ru: "Исправьте по источнику." },
      },
    ];
  }
  if (status === "unsupported") {
    const message = {
      en: `${subject.en} is in no source, nor in the context.`,
      ru: `${subject.ru} не подтверждается ни источниками, ни контекстом.`,
    };
    const fix = {
      en: "Remove it, or add the source that says so.",
      ru: "Уберите это или добавьте источник, где так сказано.",
    };
    return [
      {
        ...gradeOf("unsupported_claim"),
        severity: isWeighty || BINDING.has(sentence) ? "high" : "medium",
        basis: "suspicion",
        span,
        message,
        fix,
      },
    ];
  }
  if (!deprecated) return [];
  const message = {
    en: `This rests on ${deprecated}, which is deprecated.`,
    ru: `Это взято из устаревшего источника ${deprecated}.`,
  };
  return [
    {
      ...gradeOf("deprecated_source"),
      basis: "proof",
      span,
      message,
      fix: { en: "Answer from a current source.", ru: "Ответьте по действующему источнику." },
    },
  ];
}
