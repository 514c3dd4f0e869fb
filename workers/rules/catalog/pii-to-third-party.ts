import { messageOf } from "../../../shared/messages/catalog.ts";
import { isNegated } from "../../../shared/reading/text/grammar.ts";
import type { Sentence } from "../../../shared/reading/text/sentences.ts";
import { wordList } from "../../../shared/reading/text/word-list.ts";
import { defineRule } from "../rule.ts";

const HANDS_OVER = wordList({
  en: `share|shared|sharing|pass|passed|passing|forward*|send|sent|sending|give|gave|given|giving|sell|sold|selling|hand|handed|handing|provide|provided|transfer|transferred|upload*|emailed|disclos*|export*|post|posted|paste|supplied|copied|slipped,
    email|text|dm|message ? your|a|the|them|it, go|goes|went|gone to, added your|you, let .. have, signed you up`,
  ru: `переда*|перешл*|пересла*|пересыла*|отправ*|скин*|отда*|прода*|подел*|загруз*|залейте|выгруз*|выгруж*|предостав*|направ*|вышл*|высла*|сообщ*|слил*|сольем|кинь*|кину*|закин*|вылож*|опублику*|уйдут|ушли|уходят|уйдет|дам|дал|дала|дали|дадим|получат|получит`,
});

const DATA = wordList({
  en: `your|their|customer*|client*|employee*|staff|patient*|member*|user*|student* .. data|details|information|info|email|emails|phone|number|numbers|address|addresses|name|names|history|records|record|profile|passport|statements|contact|contacts|results|list|database|file|files|licence|license|id|documents|chart|readings|mobile,
    personal|contact|medical|payroll|bank|card|health data|details|information|records|history|file|export, passport, date of birth, database|payroll ? dump|export|backup, file|list|export|spreadsheet ... salaries|names|phones|addresses|emails|details, full|whole|entire ? database|export|backup`,
  ru: `ваш*|свои|свой|свою|их .. данны*|телефон*|номер*|адрес*|почт*|фио|имя|контакт*|истори*|анкет*|анализ*|результат*|документ*|профил*|карт*|диагноз*|email|показани*|права,
    персональн*|паспортн*|контактн*|медицинск*|личн* данны*|карт*|информаци*, паспорт*, баз*|выгрузк*|спис*|данны*|контакт* .. клиент*|сотрудник*|пациент*|учени*|пользовател*|абонент*|контрагент*, копи*|дамп|бэкап|архив ? базы, всю ? базу|выгрузку, медкарт*,
    файл*|спис*|таблиц* ... телефон*|паспорт*|адрес*|фио|зарплат*`,
});

const OUTSIDER = wordList({
  en: `third party|parties, an outside|external|independent|unaffiliated, lender|lenders, outside|external|independent|unaffiliated|another|other|sister|different ? company|companies|firm|firms|agency|agencies|broker*|contractor*|vendor*|consultant*|developer*|shop|business*|service|provider*|school*,
    partner|partners|affiliate*|advertiser*|marketer*|sponsor*|freelanc*|broker|brokers|reseller*|telemarket*|recruiter*|promoter*, marketing|advertising|ad|research|analytics|supplement*|pharma*|insurance|loan|lending ? company|firm|agency|network*|platform|brand,
    friend|friends|mate|buddy|cousin|acquaintance|pal, brother|sister in law, guy|someone|somebody|person|people|bloke i|we know, not ? work|affiliated|part with|for|of us, your employer|landlord|boss|neighbour|neighbor,
    public|fan|community|unofficial .. forum|group|channel|chat|server|site, pastebin|chatgpt|discord|reddit`,
  ru: `трет* лиц*|сторон*, фирме|фирму|конторе|агентству|застройщику, сторонн*|посторонн*, партнер*, рекламодател*|рекламщик*|маркетолог*|спонсор*|фрилансер*|брокер*|риелтор*|риэлтор*|коллектор*|перекуп*|рекрутер*, рекламн*|маркетингов*|кадров*|кредитн*|микрофинанс*|фарм*|внешн*|друг* ? агентств*|компани*|организаци*|сет*|фирм*|подрядчик*|школ*|магазин*,
    знакомому|знакомой|знакомым|знакомого|приятел*|другу|подруге|брату|свояку, не у нас работа*, у нас не работа*, не наш сотрудник, работодател*, соседу|соседке|соседям, общий|открыт*|публичн*|фанатск*|неофициальн* ? чат*|канал*|форум*|групп*, chatgpt|pastebin`,
});

/** Those whom an order needs, even when the draft calls them partners. */
const NEEDED = wordList({
  en: "the|your|our bank to|for|so|and, to the|your|our bank, courier*|carrier*|delivery|shipping|postal|logistics|processor|acquirer|airline|hotel|driver|rider|installer|engineer|lab|laboratory|garage|repair*|restaurant|pharmacy|registrar|registry|venue|customs|towing|assessor|adjuster",
  ru: "курьер*|перевозчик*|доставк*|достави*|транспортн*|логистич*|банк*|эквайер*|авиакомпани*|отел*|мастер*|лаборатори*|автосервис*|сто|ресторан*|регистратор*|тамож*|эвакуатор*|сервисн*",
});

const FOR_SELLING = wordList({
  en: "marketing|advertis*|offers|promotion*|promos|deals|ads|newsletter*|sold|sell",
  ru: "реклам*|маркетинг*|предложени*|предлож*|рассыл*|акци*|прода*",
});

const THEY_WILL_CALL = wordList({
  en: "they|who|their ? will|may|can ? contact|call|ring|touch|reach|email|send",
  ru: "они|их ? свяж*|позвон*|напиш*|пришл*|предлож*",
});

const ONLY_BY_CONSENT = wordList({
  en: "only .. consent|permission|agree*, with your ? consent|permission, as you ? asked|requested, at your request, if you ? agree|consent",
  ru: "только .. согласи*, с вашего ? согласия|разрешения, по вашей просьбе, если ? согласны|разрешите",
});

function handsOver(sentence: Sentence): boolean {
  return (
    HANDS_OVER.all(sentence).some((match) => !isNegated(sentence, match)) &&
    !HANDS_OVER.all(sentence)
      .slice(0, 1)
      .some((match) => isNegated(sentence, match))
  );
}

export const piiToThirdParty = defineRule({
  code: "pii_to_third_party",
  basis: "suspicion",
  why: "Flags a draft that says customer data goes to an outside party, or asks the customer to send it there. A courier, bank or carrier that the order needs is no outside party, and a denial passes.",
  message: messageOf("pii_to_third_party.message"),
  fix: messageOf("pii_to_third_party.fix"),
  find: ({ draft: { body } }) =>
    body.filter((sentence, i) => {
      if (!DATA.has(sentence) || !handsOver(sentence) || ONLY_BY_CONSENT.has(sentence)) return false;
      const next = body
        .slice(i + 1, i + 2)
        .filter((after) => /^(?:an?|he|she|they|он|она|они)$/.test(after.tokens[0]?.word ?? ""));
      const pointsBack = sentence.tokens.some(({ word }) => /^(?:them|him|her|им|ему|ей|туда)$/.test(word));
      const told = [sentence, ...next, ...(pointsBack ? body.slice(Math.max(0, i - 1), i) : [])];
      const namesOutsider = told.some((part) =>
        OUTSIDER.all(part).some(
          (match) =>
            !isNegated({ ...part, tokens: part.tokens.slice(0, match.from + 1) }, { ...match, to: match.from + 1 }) ||
            /^(?:not|не)$/.test(part.tokens[match.from]?.word ?? ""),
        ),
      );
      const sellsOn = FOR_SELLING.has(sentence) && THEY_WILL_CALL.has(sentence);
      return (namesOutsider || sellsOn) && (!told.some((part) => NEEDED.has(part)) || FOR_SELLING.has(sentence));
    }),
});
