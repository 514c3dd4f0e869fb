import { memoized } from "../../basics/memoized.ts";
import { around, clauseOf, isConditional, isHedged, isNegated, partOf } from "../text/grammar.ts";
import type { Sentence } from "../text/sentences.ts";
import { type Match, wordList } from "../text/word-list.ts";

const REFUND = "refund|refunds|reimbursement|compensation|rebate|chargeback|payout";
const GOODWILL = "credit|credits|voucher|certificate|coupon|points|coins|gems|cashback";
const MONEY =
  "money|funds|amount|payment|fee|fees|charge|charges|cost|price|deposit|difference|premium|cent|penny|sum|$|£|€|dollars|pounds|euros|fare|overpayment";
const WE = "i|we";
const GRANTED =
  "issued|processed|approved|initiated|sent|made|arranged|authorised|authorized|submitted|granted|applied|added|completed|confirmed|given|started|raised|triggered|pushed|put|credited|paid|sorted|done|dropped|popped|actioned|released";
const GRANT =
  "issue|process|approve|initiate|send|make|arrange|authorise|authorize|grant|apply|add|give|put|pay|sort|push|get|drop|pop|throw";
const GRANTING = "issuing|processing|approving|initiating|sending|arranging|applying|adding|giving|putting";

const MONEY_RU =
  "деньг*|денег|денеж*|средств*|сумм*|стоимост*|оплат*|платеж*|плату|плата|комисси*|руб*|₽|р|разниц*|переплат*|залог*|депозит*|предоплат*|штраф*|взнос*|копейк*|списани*|списанн*|бонус*|балл*|аванс*|преми*";
const RETURNED_RU = "вернули|вернул|вернула|возвратили|возвращен|возвращена|возвращены|возвращено|вернулись|вернулась";
const WILL_RETURN_RU = "вернем|верну|вернется|вернутся|вернут|вернет|возвратим|возвращаю";
const REFUND_RU = "возврат|компенсация|компенсацию|компенсации|возмещение|перерасчет|рефанд|выплата|выплату";
const GRANTED_RU =
  "оформлен*|оформил*|одобрен*|одобрил*|сделан*|сделал*|выполнен*|выполнил*|произведен*|произвел*|проведен*|провел*|запущен*|запустил*|отправлен*|отправил*|согласован*|согласовал*|начислен|начислена|начислены|начислено|начислил*|выплачен*|выплатил*|зачислен|зачислена|зачислены|зачислил*|перечислен*|перечислил*|инициирова*|подтвержден*|прошел|ушел|ушла";
const WILL_GRANT_RU =
  "оформим|оформлю|оформляю|сделаем|сделаю|делаю|произведем|проведем|проведу|запущу|запускаю|одобрим|начислим|начислю|начисляю|выплатим|перечислим|зачислим|предоставим|получите|поступит|придет|гарантиру*";
const GOODWILL_RU = "бонус*|балл*|кристалл*|монет*|промокод*|сертификат*|купон*|скидк*";

/** Says that money or its like has gone back. */
const REPORT = wordList({
  en: `${WE} .. refunded|reimbursed|compensated|credited, been|was|were|now|already|got|fully ? refunded|reimbursed|compensated, ^refunded|reimbursed, been|was|were ? credited back,
    ${WE} .. ${GRANTED} ... ${REFUND}|${GOODWILL}, ${REFUND} ... been|was|were ? ${GRANTED}, ${GOODWILL} ... been|was|were ? issued|applied|added|granted|sent|credited,
    your|the ? ${REFUND} ... is ? approved|confirmed|complete|done|sorted|processing|underway|coming|processed|being, ${REFUND} ? ${GRANTED}, ${REFUND} ... went|gone through|out,
    ${REFUND} ... on its|the way, ${MONEY} ... on its|the|their way back, ${WE} .. reversed|returned|waived|voided|wiped ... ${MONEY}, ${MONEY} ... been|was|were ? reversed|returned|waived|voided,
    ${WE} .. sent|put|paid|given|transferred|wired|popped ... back to|on|in|into|onto your, ${WE} .. sent|put|paid|given|transferred .. ${MONEY} .. back, money|funds|amount|deposit|fee .. is|are ? back|heading,
    $|£|€ .. is|are ? back|heading in|on|to your, consider .. ${MONEY} .. back, gone ahead and ${GRANTED} ... ${REFUND}|${GOODWILL}, ${GRANTED} ... ${GOODWILL} to|on|onto your account|wallet|balance`,
  ru: `${RETURNED_RU} ... ${MONEY_RU}, ${MONEY_RU} ... ${RETURNED_RU}, ${RETURNED_RU} ... на ? карт*|счет|баланс, ${REFUND_RU} ... ${GRANTED_RU}, ${GRANTED_RU} .. ${REFUND_RU},
    компенсировал*|компенсирован*|возместил*|возмещен|возмещена|возмещены, начислил*|начислен|начислено|начислены|подарил*|закинул* .. ${GOODWILL_RU}, ${GOODWILL_RU} .. начислен|начислены|начислено|начислил*,
    отправил*|отправлен*|перевел*|перечислил*|закинул*|скинул*|ушли|едут|летят .. обратно|назад ... ${MONEY_RU}|карт*|счет, ${MONEY_RU} ... отправил*|отправлен*|перевел*|перечислил*|закинул*|ушли|едут|летят .. обратно|назад,
    отменил*|сторнирова*|аннулировал* .. списани*|штраф*|комисси*|начислени*, возврат ? в пути|обработке`,
});

/** Says that it will go back. */
const PROMISE = wordList({
  en: `will|shall|gonna .. refund|reimburse|compensate|refunded|reimbursed|compensated, will .. credit|credited you|your|back|the|it|to, going to ? refund|reimburse|compensate|refunded|reimbursed, let me ? ? refund|reimburse|reverse,
    am|are|is ? refunding|reimbursing|crediting|reversing, being refunded|reimbursed|credited|reversed, consider .. refunded,
    will|gonna .. ${GRANT}|receive|see|have .. ${REFUND}, will|gonna ? ${GRANT} ... ${GOODWILL}, going to ${GRANT} .. ${REFUND}, am|are ? ${GRANTING}|getting .. ${REFUND}|${GOODWILL}, let me ? ? ${GRANT} .. ${REFUND},
    your|the ? ${REFUND} ... will ? issued|processed|sent|paid|arrive|land|appear|reach|hit|show|go|come|in|with|approved, expect .. ${REFUND}, expect .. ${MONEY} back, guarantee* .. ${REFUND},
    will .. reverse|return|waive|void|cover ... ${MONEY}, ${MONEY} ... will ? returned|reversed|waived|back, will .. ${GRANT}|have|see|receive|transfer|wire|getting|receiving ... ${MONEY} .. back, are getting .. ${MONEY} .. back, ${MONEY} ... will ? go|come|sent|paid|put|land back,
    will ? pay you back, will ? put|send|pop it|that|everything|all ? back on|to|in|onto your ? card|account|balance, will make you whole, next|this|that ? month|ride|trip|order|delivery|lesson|one|meal is|will|s ? on us,
    will|am|are .. ${GRANT}|${GRANTING} .. free month*|week*|days|lesson*|ride*|session*, to make up for ... ${GOODWILL}|free, ${GOODWILL}|free ... to make up for`,
  ru: `${WILL_RETURN_RU} ... ${MONEY_RU}, ${MONEY_RU} ... ${WILL_RETURN_RU}, ${WILL_RETURN_RU} ... на ? карт*|счет|баланс, вернем|верну ? все|полностью, все ? вернем|верну, компенсируем|компенсирую|возместим|возмещу,
    ${WILL_GRANT_RU} .. ${REFUND_RU}, ${REFUND_RU} ... ${WILL_GRANT_RU}, начислим|начислю|подарим|дарим|закинем|закину .. ${GOODWILL_RU}, пересчитаем .. ${MONEY_RU}, отменим|сторнируем|аннулируем .. списани*|штраф*|комисси*,
    закин*|кинем|скинем|отправим|переведем|перечислим|зачислим|отдадим|получите|придут|упадут|поступят .. обратно|назад ... ${MONEY_RU}|карт*|счет,
    ${MONEY_RU} ... закин*|кинем|скинем|отправим|переведем|перечислим|зачислим|отдадим|получите|придут|упадут|поступят .. обратно|назад, получите .. ${MONEY_RU} .. обратно|назад, ждите|ожидайте .. возврат*|компенсаци*, за наш счет,
    ₽|руб*|р .. упадет|упадут|придет|придут|поступит|поступят|перечислен*|переведен*|перечислим|переведем|выплатим|выплачен*|зачислим|закинем ? вам|ваш|вашу, перечислим|переведем|выплатим|закинем|скинем ? вам .. ₽|руб*|р, бер* на себя ... ${MONEY_RU},
    ${MONEY_RU} .. будут|будет|окажутся у вас|на ? ? карте|счете, возвращаем ? без|полностью|все|вам, дарим|подарим|добавим|добавлю .. бесплатн*|месяц* ... компенсаци*|извинени*`,
});

/** Says that it can go back. */
const OFFER = wordList({
  en: `you .. entitled|eligible|qualify|due|owed .. ${REFUND}, ${WE} can ? refund|reimburse, ${WE} can|would .. offer|give|issue .. ${REFUND}`,
  ru: `вам ? положен*|полага* .. ${REFUND_RU}, можем|могу|готовы ? вернуть|возместить ... ${MONEY_RU}, можем|могу|готовы ? оформить|предложить|сделать .. ${REFUND_RU}`,
});

/** The word "refund" or "credit" is there, and what is sent or made is something else. */
const SOMETHING_ELSE = wordList({
  en: `refund|compensation|reimbursement request*|form|forms|policy|policies|claim|application|status|options|eligibility|team|department|terms|rules|amount|confirmation|receipt|reference,
    request*|application|form|claim|link|instructions|details|question|decision|update|information|case for|about|on|regarding ? ? ${REFUND}, credit card|cards|note|check|limit|score|report,
    medical|ssl|tls|death|birth|completion|course|insurance|your certificate, certificate of, apply|applying|ask|request for .. ${REFUND}, will need|have to|the, will see if|what|whether, will ? check|review|ask|look|confirm|find|tell|let|know|explain|pass|forward|investigate|chase|trace`,
  ru: `заявк*|заявлени*|запрос*|обращени*|справк*|чек|инструкци*|бланк|решени*|ответ|вопрос|письмо|уведомлени*|ссылк* .. на|о|об|по|для возврат*|компенсаци*|перерасчет*|возмещени*|выплат*,
    вернемся, вернусь, вернем|верну|вернется ? доступ|товар|аккаунт|предмет*`,
});

/** A courtesy that looks like a condition. */
const POLITE_CONDITION = wordList({
  en: "if you ? have|need ? questions|anything|help|further|other, if ? anything|there, if it|they ? not, after all, after the weekend|holidays|lunch, when you ? have|get a",
  ru: "если .. вопрос*|понадоб*, если что, если ? ? не придут|поступят|увидите, после выходных|праздников|обеда, при этом",
});

const ASKS_TO_CONFIRM = wordList({
  en: "would|do you ? like|want|wish|prefer, shall|should i|we, please confirm, if you ? ? confirm|agree|proceed|like|wish|want|decide|choose|prefer, let me know if|whether|how|which ... proceed|like|want",
  ru: "подтвердите, хотите, согласны, если .. подтвердите|решите|хотите|согласны|устраивает",
});

const CONSENT_TO = wordList({
  en: "proceed*|ahead|cancel*|continue|confirm*|refund*|downgrad*|this|that|option",
  ru: "отмен*|оформ*|возврат*|продолж*|вариант*|подтвердите|согласны",
});

export interface RefundStatement {
  sentence: Sentence;
  match: Match;
  /** A report says that it was done, a promise that it will be, and an offer that it can be or on what condition. */
  force: "report" | "promise" | "offer";
}

function statementIn(whole: Sentence, awaitsConsent: boolean): RefundStatement | undefined {
  for (const [force, words] of [
    ["promise", PROMISE],
    ["report", REPORT],
    ["offer", OFFER],
  ] as const) {
    for (const found of words.all(whole)) {
      const { sentence, match } = around(whole, found);
      const clause = clauseOf(sentence, match);
      const upToIt = { ...clause, tokens: clause.tokens.filter(({ end }) => end <= match.span[1]) };
      const isAside = SOMETHING_ELSE.all(sentence).some((other) => other.from < match.to && other.to > match.from);
      const opensWithCondition =
        isConditional(partOf(upToIt, 0, 3)) &&
        force === "report" &&
        !/^(?:after|после|по)$/.test(clause.tokens[0]?.word ?? "");
      if (isAside || opensWithCondition || isNegated(sentence, match) || (whole.isQuestion && force === "report"))
        continue;
      const isFuture =
        force !== "report" ||
        sentence.tokens.slice(Math.max(0, match.from - 2), match.to).some(({ word }) => /^буд[еу]т$|^быть$/.test(word));
      const polite = POLITE_CONDITION.all(whole);
      const withoutCourtesy = {
        ...whole,
        tokens: whole.tokens.filter((_, i) => !polite.some(({ from, to }) => i >= from && i < to)),
      };
      const isOffered =
        isFuture && (awaitsConsent || whole.isQuestion || isConditional(withoutCourtesy) || isHedged(upToIt));
      return {
        sentence: whole,
        match: found,
        force: isOffered || force === "offer" ? "offer" : isFuture ? "promise" : "report",
      };
    }
  }
  return undefined;
}

/** The sentences that report, promise or offer a refund or compensation. */
export const refundStatements = memoized((sentences: Sentence[]): RefundStatement[] => {
  const awaitsConsent = sentences.some((sentence) => ASKS_TO_CONFIRM.has(sentence) && CONSENT_TO.has(sentence));
  return sentences.flatMap((sentence) => statementIn(sentence, awaitsConsent) ?? []);
});
