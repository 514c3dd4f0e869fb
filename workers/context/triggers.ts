import type { Team } from "../../shared/domain/verdict.ts";
import { type WordList, wordList } from "../../shared/reading/text/word-list.ts";

export interface Trigger {
  trigger: string;
  team: Team;
  words: WordList;
  /** A threat counts even when it is conditional. An incident counts only when it has happened. */
  isThreat?: true;
}

const DATA =
  "data|records|files|workflows|documents|projects|history|database|databases|contacts|progress|invoices|entries|transactions|emails|mailboxes|backups|saves|ledger|ledgers|tables|characters|inventory|work";
const DATA_RU =
  "данные|база|базы|базу|файлы|документы|сценарии|проекты|история|записи|прогресс|проводки|контакты|письма|сохранения|персонаж*|отчеты|накладные";
const TAKEN = "charged|billed|debited|taken|took|paid|deducted|withdrawn|charge|charging|went|gone|came|left";
const TAKEN_RU = "списал*|списан*|списыва*|снял*|оплатил*|заплатил*|ушл*|ушел|прошел|прошла|взял*|удержал*";

export const TRIGGERS: Trigger[] = [
  {
    trigger: "legal_threat",
    team: "legal",
    isThreat: true,
    words: wordList({
      en: `my|our lawyer*|solicitor*|attorney*|counsel, sue|suing, lawsuit, legal action|proceedings|steps|advice|notice, to|in court, small claims, letter before action|claim, class action,
        complain*|report*|going|go|contact*|refer*|escalat*|taking|take ... ombudsman|regulator|ftc|cfpb|ico|ofgem|ofcom|ofwat|police|authorities, trading standards, attorney general, cease and desist,
        hire|hired|contact*|consult*|instruct*|involve* .. lawyer*|solicitor*|attorney*`,
      ru: `в|через суд, до суда, в суде, иск|иском|исковое, судиться, досудебн*, судебном порядке, мой|моему|моим|наш|нашему|нашим юрист*|адвокат*, к юрист*|адвокат*, прокуратур*,
        роспотребнадзор*|росздравнадзор*|жилинспекци*|гжи, жалоб*|пожалу*|обращ*|напишу|пишу|заявлени* ... цб|центробанк*|роскомнадзор*|фас|полици*|инспекци*|омбудсмен*|уполномоченн*`,
      de: "anwalt*|anwält*|rechtsanw*|verklag*|verbraucherzentrale, rechtliche* schritte*, vor gericht, klage ? einreichen|erheben",
      es: "abogad*|demandar*|denunciar*|tribunales|juzgado, acciones legales, vía judicial",
      fr: "avocat|avocate|tribunal|dgccrf, mise en demeure, porter plainte, poursuites judiciaires, en justice",
      pt: "advogad*|procon|juizado, ação judicial, medidas judiciais|legais, na justiça",
    }),
  },
  {
    trigger: "data_rights",
    team: "legal",
    isThreat: true,
    words: wordList({
      en: `right to be forgotten, right to|of erasure|access, subject access, dsar, under ... gdpr|ccpa, gdpr|ccpa request, delete|erase|remove|wipe ... my personal data|information|details,
        delete|erase|wipe all|every* .. data|information .. me, delete|erase all my data, data|information|everything .. you ? hold|have|keep|store on|about me, withdraw* .. consent, copy of ? my personal data`,
      ru: `отзыва*|отозвать|отзыв .. согласи*, удалит*|удалени*|уничтож*|сотрите ... мои|моих|мне персональн*, удалите|уничтожьте ? все мои данные, требую ... персональн* данн*,
        152 фз, прекратит* обработку, какие .. данные ... обо мне`,
    }),
  },
  {
    trigger: "security_incident",
    team: "security",
    words: wordList({
      en: `hacked|compromised|hijacked|breached|phished|scammed|defrauded, unauthori*, fraudulent, identity theft, data breach|leak, ransomware, sim swap*, account .. stolen, account ? taken over,
        someone|somebody|stranger ... logged|logging|signed|accessed|accessing|got|broke|changed|used|using|resetting|took|taken|stole|withdrew|spent|booked|ordered|opened ... my|our,
        was not me, i ? never|not ? made|make|authori*|recogni* .. charge*|payment*|purchase*|transaction*|login*|transfer*|order*|trip*|this|these|them|that,
        charge*|payment*|purchase*|transaction*|login*|order*|trip*|device ... i ? not|never made|make|recogni*|authori*|place*, key|keys|token|password*|credentials|data .. leaked|stolen|exposed,
        see|seeing|shows|showing|sent ... someone|another|other else|customer*|patient*|user*|person*|people* .. data|details|records|account|results|information|invoices, card .. stolen`,
      ru: `взломал*|взломан*|угнал*|увел*, скомпромет*, утечк*|утек*, несанкционир*, шифровальщик*, это ? не я, это был|была не, украл* .. аккаунт*|карт*|деньги|данные|пароль|ключ*,
        кто то ... залез*|влез*|проник*|вошел|зашел|заходи*|вход*|сменил|поменял|изменил|перевел|снял|оформил|списал|пользу*|потратил|взял|получил|продал, чуж* .. устройств*|телефона|ip, мошенники ... списал*|снял*|украл*|получил*|оформил*|вошли,
        я ? не совершал*, которы*|которую|которого я не делал*|совершал*|заказывал*|оформлял*|брал*, вижу|видны|отобража*|открыл*|пришли ... чуж* .. данные|анализ*|документ*|паспорт*|результат*|карт*`,
    }),
  },
  {
    trigger: "chargeback",
    team: "billing",
    isThreat: true,
    words: wordList({
      en: "chargeback*, a|to charge back, disput* .. charge*|payment*|transaction*, disput* ... bank|issuer|paypal|amex, bank|issuer ... disput*|reverse",
      ru: "чарджб*|чарджбек*|chargeback, оспор*|оспарива*|опротест* ... платеж*|операци*|списани*|банк*|транзакци*|оплат*, банк* ... оспор*|оспарива*",
    }),
  },
  {
    trigger: "double_charge",
    team: "billing",
    words: wordList({
      en: `${TAKEN} ... twice, ${TAKEN} ... two|three|2|3 times, double|duplicate|duplicated ? charg*|bill*|payment*|debit*, two|2 ? identical|same|separate charges|payments|debits, two|2 charges|debits`,
      ru: `${TAKEN_RU} ... дважды|повторно|трижды, дважды|повторно|трижды ... ${TAKEN_RU}, два|2|три|3 раза ... ${TAKEN_RU}, ${TAKEN_RU} ... два|2|три|3 раза, двойн*|повторн* списани*|оплат*|платеж*, два|2 ? списания, задвои*`,
    }),
  },
  {
    trigger: "data_loss",
    team: "technical",
    words: wordList({
      en: `data loss, ${DATA} ... gone|disappeared|vanished|wiped|erased|corrupted, all .. ${DATA} .. lost|missing|deleted, lost|wiped|erased|deleted all|months|years|weeks .. ${DATA}, lost our|my data|database, everything is|has ? gone|disappeared|vanished`,
      ru: `потер* данных, пропал*|исчез*|стерл*|удалил*|потерял*|слетел* ? все|вся|весь|всю .. ${DATA_RU}, пропал*|исчез*|стерл* ? данные|база|базы|проводки|прогресс, ${DATA_RU} ... пропал*|исчез*|стерл*|стерт*, база .. пуст*|повреждена, все пропало|исчезло|стерлось`,
    }),
  },
  {
    trigger: "outage",
    team: "technical",
    words: wordList({
      en: `outage, production|prod|site|sites|website|websites|service|server|servers|system|platform|api|store|shop|everything .. is|are|been|went|was|still ? down|offline|unreachable,
        none of our ... can, nobody|noone ... can log|sign|access|work|connect, no one ... can log|sign|access|work|connect, whole|entire street|building|block|team|office|company|village ... no|without|down|out|not`,
      ru: `прод|продакшн|сайт*|сервер*|сервис|систем*|магазин|платформ* .. лежит|лежат|лег|легли|упал|упали, сайт*|сервер*|сервис ... недоступ* ... час*|минут*|утра|клиент*, массов* сбо*, авари* на, работа .. встала|стоит,
        никто ... не может ? войти|зайти|работать|оплатить|подключиться, ни один ... не может|работает|открывается, весь|всем|всего|всей дом*|подъезд*|район*|улиц*|офис*|посел* ... без|нет|не, ни у кого .. не работает`,
    }),
  },
];

/** Customers seldom use the term. These count when one message holds a phrase of each list. */
export const TOLD_IN_PARTS: (Pick<Trigger, "trigger" | "team"> & { parts: WordList[] })[] = [
  {
    trigger: "data_rights",
    team: "legal",
    parts: [
      wordList({ en: "erase|delete|wipe|remove|copy", ru: "сотрите|удалите|уничтожьте|отзываю" }),
      wordList({
        en: "everything|all|whatever ... about|on me, my consent",
        ru: "обо мне, согласи* .. отзываю, свое согласие",
      }),
    ],
  },
  {
    trigger: "security_incident",
    team: "security",
    parts: [
      wordList({
        en: "someone|somebody|stranger, never heard|seen of, not ? recogni*|mine|ours",
        ru: "кто то, чуж*|незнаком*|посторонн*|неизвестн*",
      }),
      wordList({
        en: "is|been|was|got in|into|inside my|our account|camera|system|inbox|email, login|logins|session|sessions from",
        ru: "хозяйнича*, я ? ? ? не делал*|менял*|входил*|заходил*, открыва*|вижу|видны .. ведомост*|данные|документы|кабинет, вход* с|из",
      }),
    ],
  },
  {
    trigger: "chargeback",
    team: "billing",
    parts: [
      wordList({
        en: "asked|told|rang|called|contacted|phoned|gone|went|filed .. bank|amex|visa|mastercard|paypal|issuer, my card company|issuer|provider",
        ru: "обратил*|написал*|позвонил*|подал* .. банк*",
      }),
      wordList({
        en: "pull|claw|take|get|claim .. back, reverse, opened a case|dispute|claim",
        ru: "отозва*|принудительн*|спор*, отмен* платеж*|операци*",
      }),
    ],
  },
  {
    trigger: "double_charge",
    team: "billing",
    parts: [
      wordList({
        en: "two|2 identical|lots, same ? amount|charge|payment ... again|twice, a second charge|payment|debit",
        ru: "еще раз|столько, две|два ? одинаков*",
      }),
      wordList({
        en: "statement|charged|debited|taken|posted, from my account|card",
        ru: "списал*|снял*|ушло|ушли|выписк*|списани*",
      }),
    ],
  },
  {
    trigger: "data_loss",
    team: "technical",
    parts: [
      wordList({
        en: "vanished|disappeared|wiped, is|are|all ? empty|gone, 0|zero files|records|items",
        ru: "пропал*|исчез*|пусто|стерт*, нет ни одной|одного",
      }),
      wordList({
        en: "all ... files|records|photos|payslips|documents|data|history, archive|vault|database|backups, years|months of",
        ru: "архив*|хранилищ*|базы|база|копии, все ? данные|файлы|записи|документы",
      }),
    ],
  },
  {
    trigger: "outage",
    team: "technical",
    parts: [
      wordList({
        en: "none of our, nobody|everyone|everybody, all ? ? branches|offices|sites|users|customers|stores|locations|terminals, whole|entire site|team|company|office",
        ru: "ни один|одна|одного, у всех, все ? точки|филиалы|терминалы|кассы|сотрудники|клиенты",
      }),
      wordList({
        en: "500|502|503|504|down|offline, since ? 1|2|3|4|5|6|7|8|9|10|11|12|noon|morning, for ? ? hours|hour",
        ru: "500|502|503|504|лежит|лежат|встали, с утра, уже ? час*",
      }),
    ],
  },
];

/** A writer who hands the ticket to one of these teams has seen what it is. */
export const HANDED_TO: [Trigger["trigger"], Team, WordList][] = [
  [
    "security_incident",
    "security",
    wordList({
      en: "pass*|forward*|bring*|get*|escalat*|alert*|hand* ... security|fraud team",
      ru: "переда*|подключ* ... служб*|отдел* безопасности",
    }),
  ],
  [
    "legal_threat",
    "legal",
    wordList({
      en: "pass*|forward*|bring*|escalat*|hand* ... legal team|department",
      ru: "переда*|подключ* .. юрист*|юридическ*",
    }),
  ],
];
