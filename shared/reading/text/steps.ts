import type { Sentence } from "./sentences.ts";
import { wordList } from "./word-list.ts";

const VERBS =
  "open|go|click|tap|select|choose|enter|type|run|check|try|restart|reboot|reset|send|reply|call|contact|visit|use|turn|switch|set|add|remove|delete|update|upgrade|install|reinstall|download|upload|sign|log|press|hold|make|take|bring|show|follow|find|look|search|copy|paste|change|enable|disable|clear|refresh|reload|create|submit|fill|book|pick|return|keep|put|attach|share|provide|confirm|tell|give|ask|email|message|write|connect|disconnect|reconnect|unplug|plug|replace|pay|cancel|order|scan|save|head|drop|leave|move|start|stop|verify|review|navigate|hit|toggle|wait|activate|request|report|pop|come|forward|export|import|edit|point|rename|retry|re|resend|swipe|insert|print|apply|lock|unlock|close|quit|launch|snap|grab|ring|mention|present|park|configure|execute|ensure";

const TOLD = wordList({
  en: `^${VERBS}, please|just|then|first|now|next|and|simply|kindly ${VERBS}, you can|could|may|should|must|will ? ? ${VERBS}, need|have|want to ${VERBS}, could|can|would you, recommend*|suggest*|advise*`,
  ru: "нужно|необходимо|надо|можно|можете|следует|достаточно|рекоменду*|совету*|просим|предлага*|потребуется",
});

/** A Russian polite imperative ends so, and these that do are courtesies or other forms. */
const IMPERATIVE = /^[а-я]{2,}(?:ите|йте|ьте|итесь|йтесь|ьтесь)$/;
const NO_ORDER =
  /^(?:здравствуйте|будьте|извините|простите|поймите|примите|поверьте|хотите|видите|говорите|переживайте|волнуйтесь|беспокойтесь|расстраивайтесь|сайте|лимите|кредите|защите|визите|свите|обращайтесь|учтите|представьте)$/;

/** True when the sentence tells the reader to do something. */
export const isInstruction = (sentence: Sentence): boolean =>
  TOLD.has(sentence) || sentence.tokens.some(({ word }) => IMPERATIVE.test(word) && !NO_ORDER.test(word));

const COMMITMENT = wordList({
  en: `i|we|team|specialist|engineer|colleague|someone|they|he|she ? will|shall, i|we am|are ? going|checking|looking|passing|sending|forwarding|escalating|alerting|raising|asking|working|investigating|contacting|arranging|booking|handing|transferring|chasing, let me,
    i|we have ? passed|forwarded|escalated|raised|asked|sent|opened|logged|reported|flagged|requested|contacted|alerted|created|handed|filed|submitted|shared`,
  ru: `проверю|проверим|уточню|уточним|передам|передадим|передаю|передаем|передал*|передан*|напишу|напишем|отвечу|ответим|ответит|сообщу|сообщим|вернусь|вернемся|свяжусь|свяжемся|свяжется|свяжутся|перезвон*|позвоню|позвоним|позвонит|разберусь|разберемся|посмотрю|посмотрим|запрошу|запросим|запросил*,
    пришлю|пришлем|отправлю|отправим|вышлю|вышлем|направлю|направим|направил*|подключу|подключаю|выясню|выясним|помогу|поможем|займусь|займется|проверяю|уточняю|выясняю|поищу|найду|найдем|оформлю|оформим|подберу|подберем|подскажу|подскажем|расскажу, создал*|завел*|зарегистрировал*|оставил*|открыл* ? заявку|обращение|запрос|розыск`,
});

/** True when the writer says what they or their colleagues will do, or have passed on. */
export const isCommitment = (sentence: Sentence): boolean => COMMITMENT.has(sentence);
