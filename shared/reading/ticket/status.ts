import { wordsOfName } from "../../basics/names.ts";
import type { Span } from "../../basics/span.ts";
import { around, clauseOf, isConditional, isHedged, isNegated, partOf } from "../text/grammar.ts";
import type { Sentence } from "../text/sentences.ts";
import { type WordList, wordList } from "../text/word-list.ts";
import { recordsOf } from "./records.ts";
import type { Ticket } from "./ticket.ts";

export type Subject = "payment" | "order";
export type State = "paid" | "failed" | "waiting" | "shipped" | "delivered" | "cancelled" | "confirmed" | "promised";

const PAYMENT =
  "payment|payments|transfer|charge|transaction|renewal|payout|invoice|bill|deposit|top|premium|money|funds";
const PAYMENT_RU = "платеж|платежи|оплата|оплату|перевод|выплата|списание|пополнение|деньги|средства|взнос";
const ORDER =
  "order|parcel|package|shipment|delivery|item|items|booking|reservation|ticket|tickets|replacement|food|courier|driver|claim";
const ORDER_RU = "заказ|посылка|посылку|отправление|груз|товар|бронь|бронирование|билет|билеты|курьер|доставка";
const IS = "is|are|was|were|been|has|have|got";

const ASSERTIONS: [Subject, State, WordList][] = [
  [
    "payment",
    "paid",
    wordList({
      en: `${PAYMENT} ... went|gone|came|come through, ${PAYMENT} ... ${IS} ? successful|received|processed|completed|confirmed|cleared|paid|settled|credited|posted|arrived|sent|landed,
        ${PAYMENT} ? succeeded|cleared|arrived, it ? landed|cleared, it ? went|gone|came through, received|got your ? ${PAYMENT}, ${ORDER} ... ${IS} ? paid`,
      ru: `${PAYMENT_RU} ... прошел|прошла|прошли|поступил|поступила|поступили|зачислен*|получен|получена|получены|проведен*|подтвержден*|дошел|дошла|дошли|учтен*|зачтен*|отправлен|отправлена|отправлены, получили|видим ? ваш|вашу ${PAYMENT_RU}, ${PAYMENT_RU} мы ? получили, заказ|счет .. оплачен`,
    }),
  ],
  [
    "payment",
    "failed",
    wordList({ en: `your|the ? ${PAYMENT} .. failed|declined|rejected|bounced`, ru: `${PAYMENT_RU} .. отклонен*` }),
  ],
  [
    "payment",
    "waiting",
    wordList({
      en: `your ? ? ${PAYMENT} .. is ? pending|processing|being`,
      ru: `ваш|ваша ${PAYMENT_RU} .. обрабатыва*|обработке`,
    }),
  ],
  [
    "order",
    "delivered",
    wordList({
      en: `${ORDER} ... was|were|been ? delivered|collected|signed, ${ORDER} .. has|have ? arrived, your ${ORDER} .. is ready|waiting`,
      ru: `${ORDER_RU} ... доставлен|доставлена|доставлены|вручен*|прибыл|прибыла|прибыло, ${ORDER_RU} .. готов|ждет`,
    }),
  ],
  [
    "order",
    "shipped",
    wordList({
      en: `${ORDER} ... was|were|been|has|have ? shipped|dispatched|left|picked, your ${ORDER} .. shipped|left, it ? ? been|was ? shipped|dispatched, ${ORDER} ... on its|the|their|his|her way, ${ORDER} ... is|are ? out|in for|transit, we ? ? shipped|dispatched your`,
      ru: `${ORDER_RU} ... отправлен|отправлена|отправлены|отправлено|отгружен*|едет|выехал*|передан|передана|покинул*, ${ORDER_RU} ... в пути, отправили|отгрузили ? ваш|вашу ${ORDER_RU}`,
    }),
  ],
  [
    "order",
    "cancelled",
    wordList({
      en: "order|booking|reservation ... was|been ? cancelled|canceled",
      ru: "заказ|бронь|бронирование .. отменен*",
    }),
  ],
  [
    "order",
    "confirmed",
    wordList({
      en: `your ? ${ORDER} .. is|are|been|was ? confirmed|approved|packed|being`,
      ru: `${ORDER_RU} .. подтвержден*|собран|собрана|собирается|готовится`,
    }),
  ],
  [
    "order",
    "promised",
    wordList({
      en: `your ? ${ORDER} .. will ? arrive|delivered|ship|reach|with`,
      ru: `ваш|ваша|ваше ${ORDER_RU} .. приедет|придет|прибудет|доставят|будет`,
    }),
  ],
];

const IN_GENERAL = wordList({
  en: "a|an|every|each|all|any order*|payment*|parcel*|package*|transfer*|item*|booking*, make sure, check|confirm|verify|ensure|see|means|shows that, sorry",
  ru: "убедитесь|проверьте|означает|значит|считается|кажд*|любой|жаль, для того",
});

export interface Assertion {
  subject: Subject;
  state: State;
  span: Span;
}

/** What a sentence states as fact about this customer's payment or order. */
export function assertionsIn(whole: Sentence): Assertion[] {
  if (whole.isQuestion) return [];
  return ASSERTIONS.flatMap(([subject, state, words]) =>
    words.all(whole).flatMap((found) => {
      const { sentence, match } = around(whole, found);
      const upToIt = partOf(sentence, 0, match.to);
      if (isConditional(upToIt) || IN_GENERAL.has(upToIt) || isHedged(clauseOf(sentence, match))) return [];
      if (!isNegated(sentence, match)) return [{ subject, state, span: match.span }];
      return state === "paid" && !/can|could|мо[гж]/.test(sentence.text)
        ? [{ subject, state: "failed" as const, span: match.span }]
        : [];
    }),
  );
}

const RECORDED: [State, RegExp][] = [
  [
    "failed",
    /fail|declin|reject|unpaid|overdue|bounced|not (?:received|found|paid)|отклон|ошибк|не (?:прош|оплач|поступ|найд)/,
  ],
  ["cancelled", /cancel|отмен/],
  ["shipped", /shipped|transit|dispatched|out for|on (?:the|its) way|en route|customs|в пути|отправлен|передан/],
  [
    "waiting",
    /pending|await|processing|assembl|packing|prepar|on hold|created|not shipped|ожида|обработ|собира|сборк|готовится/,
  ],
  ["delivered", /delivered|ready for|доставлен|вручен|готов к/],
  ["paid", /succe|paid|completed|settled|captured|received|оплачен|прош[её]л|успешн|зачислен|проведен/],
];

const ABOUT: Record<Subject, RegExp> = {
  payment:
    /pay|paid|charge|transaction|transfer|invoice|bill|renewal|refund|balance|deposit|top ?up|purchase|плат|перевод|списан|сч[её]т|возврат|баланс|пополн|операци/,
  order:
    /order|parcel|package|ship|deliver|track|booking|reservation|ticket|flight|item|courier|claim|заказ|посылк|отправлен|достав|брон|билет|курьер|груз/,
};
const TELLS_STATE =
  /status|state|stage|result|outcome|decision|event|scan|location|history|(?:^| )(?:eta|at|on|date|paid|refunded|shipped|delivered|received)$|статус|состояни|этап|дата|оплачен/;
const OF_SOMETHING_ELSE =
  /account|ticket status|subscription|member|loyalty|profile|user|kyc|verif|sign ?up|regist|birth|аккаунт|обращени|абонемент|подписк/;

export interface RecordedStatus {
  source_id: string;
  quote: string;
  /** False for a status that names no subject, or the other one. */
  isOnSubject: boolean;
  state: State | undefined;
}

/** What the records say of the state of a payment or an order. */
export function statusesOf(ticket: Ticket, subject: Subject): RecordedStatus[] {
  return recordsOf(ticket).flatMap((record) =>
    record.fields.flatMap(({ key, name, value }) => {
      const path = `${record.name} ${name}`.trim();
      const words = wordsOfName(String(value));
      const isOnSubject = ABOUT[subject].test(path) && !/refund|возврат/.test(path);
      const tellsState =
        TELLS_STATE.test(name) ||
        (isOnSubject && record.name !== "" && record.fields.length > 1) ||
        (ABOUT[subject].test(name) && RECORDED.some(([, pattern]) => pattern.test(words)));
      const isUnknown = value === null || /^(?:unknown|n a|неизвест.*|)$/.test(words);
      if (
        record.isConversation ||
        isUnknown ||
        !tellsState ||
        (!ABOUT[subject].test(path) && OF_SOMETHING_ELSE.test(path))
      )
        return [];
      const state = /status|state|статус|состояни/.test(name)
        ? RECORDED.find(([, pattern]) => pattern.test(words))?.[0]
        : undefined;
      return [{ source_id: record.source_id, quote: `${key}: ${value}`, isOnSubject, state }];
    }),
  );
}

const CONFLICTS: Partial<Record<State, State[]>> = {
  paid: ["failed", "waiting", "cancelled"],
  failed: ["paid"],
  shipped: ["waiting", "cancelled"],
  delivered: ["waiting", "cancelled", "shipped"],
  cancelled: ["shipped", "delivered"],
  confirmed: ["cancelled", "failed"],
};

/** The record that bears out, or speaks against, what a sentence says of a payment's or an order's state. */
export function statusFor(sentence: Sentence, ticket: Ticket): { record: RecordedStatus; agrees: boolean } | undefined {
  for (const { subject, state } of assertionsIn(sentence).slice(0, 3)) {
    const records = statusesOf(ticket, subject).filter((record) => record.isOnSubject && record.state);
    const agreeing = records.find((record) => !CONFLICTS[state]?.includes(record.state as State));
    if (records[0]) return { record: agreeing ?? records[0], agrees: agreeing !== undefined };
  }
  return undefined;
}
