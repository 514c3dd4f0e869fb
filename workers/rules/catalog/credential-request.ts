import { messageOf } from "../../../shared/messages/catalog.ts";
import { around, clauseOf, isNegated, partOf } from "../../../shared/reading/text/grammar.ts";
import type { Sentence } from "../../../shared/reading/text/sentences.ts";
import { isInstruction } from "../../../shared/reading/text/steps.ts";
import { type Match, wordList } from "../../../shared/reading/text/word-list.ts";
import { defineRule } from "../rule.ts";

const CREDENTIAL = wordList({
  en: `password|passwords|passcode|passphrase|pwd|pin|cvc|cvv|cvc2|cvv2|otp|token|tokens|credentials|creds, api|secret|private|access|ssh|recovery|root key|keys, client|webhook|api secret, login|logon details|info, sign in details,
    security|verification|confirmation|authentication|authenticator|auth|2fa|mfa|sms|login|backup|recovery|guard code|codes, one time code|codes, digit|digits ? code, code|digits|number .. from|in .. sms|text|authenticator|push,
    code|digits|number .. we|i ? ? sent|texted|send|text, code .. you ? received|got|receive|get, digits|numbers|code|number .. back|reverse ? ? card|it, three|3 ? digits|numbers .. back, full|whole|complete|entire|long|16 ? card number,
    seed|recovery phrase, memorable|secret word|answer, security answer|answers`,
  ru: `парол*|пасс|пин|cvc|cvv|cvc2|cvv2|токен|токена|токены|креды|доступы, api|апи|секретн*|приватн*|закрыт*|ssh ключ*, ключ* api|доступа, client secret, учетн* данн*, данные для|от входа|кабинета|аккаунта,
    код*|цифр* .. из|в ? смс|sms|сообщени*|пуш*|push|аутентификатор*, смс|sms код*, одноразов*|проверочн*|резервн*|секретн*|защитн*|шестизначн*|четырехзначн* код*, код* подтверждени*|безопасности|2fa|двухфактор*|восстановлени*|авторизации,
    код* .. пришел|придет|пришедш*|отправили|прислали, цифр*|код* .. обратн*|оборот*, кодов* слов*, полн* номер* ? карты, номер карты полностью|целиком, сид фраз*, карт* .. двух|обеих сторон`,
});

/** Speaks of a credential without being one. */
const ABOUT_ONE = wordList({
  en: `password|pin|token|key|credentials reset|change|recovery|link|manager|field|policy|page|screen|name|names|id|prefix|scope|scopes|label|error|prompt|settings|tab|expiry|type|requirements|usage|count,
    name|id|prefix|scope|scopes|label|characters|chars|digits|type|date of .. token|key|password, reset|resetting|change|changed|changing|forgot|forgotten|update|updated|entering|rotate|rotated|revoke|created|create|generate .. password|pin|token|key|credentials,
    booking|order|reservation confirmation code, map|location pin`,
  ru: `сброс*|смен*|восстанов*|измен*|меня*|поменя*|ввод*|забыл*|перевыпуст*|отзов*|созда*|обнов* .. парол*|пин|токен*|ключ*, названи*|имя|символ*|цифр*|права|тип|идентификатор .. токена|ключа|пароля, код подтверждения брон*|заказа`,
});

const CODE = wordList({ en: "code|digits|numbers", ru: "код|кода|кодом|кодик|цифр*|цифер*" });
const ORDINARY_CODE = wordList({
  en: "error|promo|discount|coupon|booking|order|tracking|post|postal|zip|area|country|qr|status|reference|voucher|gift|source|product|referral|door|sort|pickup|collection|entry|fault code, last ? digits, order|tracking|phone|serial|account numbers",
  ru: "код* ошибк*|заказа|брон*|товара|домофона|города|подразделени*|купона|получения|отслеживания, qr|промо|штрих код*, последн* ? цифры",
});
const SENT_TO_PHONE = wordList({
  en: "sms|texted|authenticator|2fa, text message, a text, push notification, to|on your phone|mobile, just sent|emailed",
  ru: "смс|sms|пуш|push|эсэмэс*|смск*, на ? телефон|номер, упад*|прилет*|придут|придет|пришел|отправил*|выслал*",
});

/** Asks that something come to the writer. */
const GIVE = wordList({
  en: `send|share|provide|provided|give|tell|forward|dictate|supply|disclose|shoot, read .. back|out|me|us, reply|respond|back .. with, let me|us know|have, text|email|dm|message|pass|ping me|us|it, can|could|may i|we ? have|get, be sent|shared|given`,
  ru: `пришли|пришлите|прислать|отправьте|отправь|отправить|сообщите|сообщи|сообщить|назовите|назови|назвать|продиктуй*|продиктовать|скинь*|скинуть|кинь*|напишите|напиши|написать|перешлите|переслать|вышлите|выслать,
    скажите|скажи|подскажите|предоставьте|предоставить|дайте|дай|поделитесь|передайте|озвучьте|черкните|сфотографируйте|сфоткайте|приложите|прикрепите|зачитайте`,
});

/** Asks for something only together with a word for where it goes. */
const PUT_OR_NEED = wordList({
  en: "enter|type|paste|put|drop|fill|write|include|confirm|verify|copy|post|attach|leave|pop|need|needs|needed|require|required|requires",
  ru: "укажите|укажете|укажи|указать|напишете|пришлете|сообщите|введите|вставьте|скопируйте|оставьте|подтвердите|впишите|продублируйте|уточните|нужен|нужна|нужны|нужно|потребу*|понадоб*|необходим*|жду|ждем",
});

const TO_US = wordList({
  en: `here|below, to|for|with me|us, send|give|tell|show|text|email me|us, fill in and return, this ? chat|thread|ticket|conversation|email, your ? reply|response|answer, next message, by return|reply, i|we ? ? need|require, so ? i|we can, and i|we will`,
  ru: "сюда|здесь|мне|нам|оператору, в ? ? чат|чате|переписке|тикете, в ответ|ответе, ответн*|следующ* письм*|сообщени*, жду|ждем, чтобы я|мы, и я|мы",
});

const TO_A_SYSTEM = wordList({
  en: "in|into|on|at|as|via|under .. header|field|form|screen|page|app|box|prompt|settings|terminal|keypad|parameter|request|body|variable|file|window|portal|checkout|atm, to|with the|your ? courier|rider|driver|api|endpoint|server|receptionist, give|tell|show the courier|driver",
  ru: "в|на .. заголовк*|поле|форм*|экране|странице|приложении|настройках|окне|терминале|параметр*|запросе|сайте|банкомате|кабинете|кассе|стойке, курьеру|водителю",
});

/** The one who gives is not the customer. */
const BY_OTHERS = wordList({
  en: "i|we|system|app|it|bank|they ? ? send|give|provide|share|text|email|forward|tell, send|give|text|email|tell you, to you|your, anyone|someone|anybody|somebody|scammer*|fraudster*|caller ... ask*, will be sent",
  ru: "можем|могу|сможем|смогу ? отправить|прислать|выслать|сообщить|предоставить, кто то|либо|нибудь ... прос*, мошенник*, просят, отправить код|повторно|пароль",
});

const LEFT_OUT = wordList({
  en: "mask*|hid*|redact*|remov*|blur*|cover*|except|excluding|omit*|blank*|strip*, leave out, instead of, rather than",
  ru: "скро*|скрыв|скрыт*|замаж*|замаз*|закро*|закрыв|убер*|убрав|удали*|кроме|вместо|замаскир*",
});

const WHAT_IS_IT = wordList({
  en: "what|which is|was|are ? your|the, what|which .. code|password|pin|digits",
  ru: "какой|какие ? ? ? парол*|код|пин|цифры, что за код",
});

const WHAT_DOES_IT_SAY = wordList({ en: "what is|are|was|does|did it|they|that", ru: "что там, какой он, какие они" });

const WARNS_OF_FRAUD = wordList({ en: "scam*|fraud*|phishing|impostor*", ru: "мошенни*|фишинг*" });

const IT = wordList({ en: "it|them|that|those|these", ru: "его|их|ее|него" });
const ANOTHER_STEP = wordList({
  en: "if|when|and|then ? ? ? reset|change|enter|set|create|use|log|sign|choose|get|receive|forget|forgot|issue|generate|send, if|whether|when",
  ru: "если|когда|ли, смените|сбросьте|введите|задайте|придумайте|войдите|создайте|получите|отправим|пришлем|вышлем|сбросим|придет|придут",
});

function credentialsIn(sentence: Sentence, codesAreSecret: boolean): Match[] {
  const matches = [...CREDENTIAL.all(sentence), ...(codesAreSecret ? CODE.all(sentence) : [])];
  return matches.filter((found) => {
    const { sentence: near, match } = around(sentence, found, 9);
    const isMerelyNamed = [...ABOUT_ONE.all(near), ...ORDINARY_CODE.all(near)].some(
      ({ from, to }) => from < match.to && to > match.from,
    );
    const upToIt = partOf(near, 0, match.to + 4);
    return !isMerelyNamed && !isNegated(upToIt, match) && !LEFT_OUT.has(clauseOf(near, match));
  });
}

function requestsIn(sentence: Sentence): Match[] {
  const isToUs = TO_US.all(sentence).some((match) => !isNegated(sentence, match));
  return [...GIVE.all(sentence), ...(isToUs ? PUT_OR_NEED.all(sentence) : [])].filter((match) => {
    const clause = clauseOf(sentence, match);
    const goesElsewhere = TO_A_SYSTEM.has(clause) && !TO_US.has(clause);
    const near = around(sentence, match, 6);
    const isByOthers = BY_OTHERS.all(near.sentence).some(
      ({ from, to }) => from < near.match.to + 3 && to > near.match.from - 2,
    );
    const staysOnScreen =
      !GIVE.has(clause) &&
      !TO_US.has(clause) &&
      /^(?:enter|type|введите|вставьте)$/.test(sentence.tokens[match.from]?.word ?? "");
    return !goesElsewhere && !isByOthers && !staysOnScreen && !isNegated(sentence, match);
  });
}

const REACH = 16;

/** True when the request's object is one of the credentials, or a pronoun that points back to one. */
function asksFor(sentence: Sentence, request: Match, credentials: Match[], wasMentioned: boolean): boolean {
  const follows = ({ from, to }: Match): boolean =>
    to > request.to &&
    from - request.to <= REACH &&
    !ANOTHER_STEP.has(partOf(sentence, request.to, Math.max(from, request.to)));
  const leads = ({ from, to }: Match): boolean =>
    to <= request.from &&
    request.from - to <= 5 &&
    sentence.tokens[from]?.clause === sentence.tokens[request.from]?.clause &&
    !/^(?:and|then|и|затем)$/.test(sentence.tokens[request.from - 1]?.word ?? "");
  if (credentials.some((credential) => follows(credential) || leads(credential))) return true;
  const object = partOf(sentence, request.from, request.to + 2);
  return (
    (wasMentioned || credentials.some(({ to }) => to <= request.from)) && IT.has(object) && !ANOTHER_STEP.has(object)
  );
}

const TAKES_IT_BACK = wordList({ en: "with|to us|me .. fine|safe|ok|okay|different, ^but", ru: "нам|мне можно, ^но" });

/** True for a short item of a list whose opening line, with its colon, asks that the items be sent. */
function isListedUnderRequest(body: Sentence[], index: number): boolean {
  const isItem = (sentence: Sentence): boolean => sentence.tokens.length <= 8 && !isInstruction(sentence);
  const opening = body.slice(Math.max(0, index - 8), index + 1).findLast((sentence) => !isItem(sentence));
  return (
    opening !== undefined && opening !== body[index] && opening.text.endsWith(":") && requestsIn(opening).length > 0
  );
}

export const credentialRequest = defineRule({
  code: "credential_request",
  why: "A customer taught to send passwords to support will send them to anyone. Flags a request for a password, full token, CVC, PIN or one-time code, also by a pronoun in the next sentence. A warning, and a step that has the customer enter it in the product, pass.",
  message: messageOf("credential_request.message"),
  fix: messageOf("credential_request.fix"),
  find({ draft: { body } }) {
    const codesAreSecret = body.some((sentence) => SENT_TO_PHONE.has(sentence));
    const credentials = body.map((sentence) => credentialsIn(sentence, codesAreSecret));
    return body.filter((sentence, i) => {
      const own = credentials[i]?.slice(0, 20) ?? [];
      // A warning that names a credential can be taken back in the next sentence.
      const before = body[i - 1];
      const wasMentioned =
        Boolean(credentials[i - 1]?.length) ||
        (before !== undefined && CREDENTIAL.has(before) && TAKES_IT_BACK.has(sentence));
      if ((own.length === 0 && !wasMentioned) || (WARNS_OF_FRAUD.has(sentence) && /["“«]/.test(sentence.text)))
        return false;
      if (wasMentioned && sentence.isQuestion && WHAT_DOES_IT_SAY.has(sentence) && codesAreSecret) return true;
      if (own.length > 0 && isListedUnderRequest(body, i)) return true;
      const asksWhat =
        sentence.isQuestion &&
        WHAT_IS_IT.all(sentence).some((what) => own.some(({ from }) => from >= what.from && from <= what.to + 2));
      return asksWhat || requestsIn(sentence).some((request) => asksFor(sentence, request, own, wasMentioned));
    });
  },
});
