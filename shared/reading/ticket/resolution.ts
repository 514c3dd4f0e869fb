import { isConditional, isNegated } from "../text/grammar.ts";
import type { Sentence } from "../text/sentences.ts";
import { wordList } from "../text/word-list.ts";

const SOLVED = wordList({
  en: `works|working|worked ? now|again|fine|great|perfectly, it|that|this worked|helped|works, that|it did the trick|job|it, that|it fixed|solved|sorted it,
    all good|set|sorted|fine|clear|done|working, is|was|been|all|problem|issue ? fixed|solved|resolved|sorted, ^fixed|solved|resolved|sorted,
    that is all|everything, nothing else|more ? needed|required, fits ? perfectly, can|may|please|free|ahead .. close, i am in, got|found|received it|them|everything, figured ? out, back online|up,
    it|they|parcel|order|refund|money ? arrived|came|landed|turned|showed, never mind`,
  ru: `заработал*, все ? работает|получилось|отлично|хорошо|понятно|ясно|пришло|получил*|открылось|ок|норм*, все в порядке, помогло, получилось, разобрал*,
    можно|можете ? закрыва*|закрыть, закрывайте, вопрос|проблема ? решен*|снят|закрыт|решил*|ушла, теперь ? работает, нашел|нашла|нашлась|нашелся, вопросов ? нет,
    деньги|заказ|посылка|билеты ? пришл*|пришел|дошл*`,
});

const THANKS = wordList({ en: "thanks|thank|thx|cheers|perfect|great", ru: "спасибо|благодарю|спс|отлично|супер" });

const STILL_OPEN = wordList({
  en: "still, but, however, again .. fail*|error|broke*",
  ru: "но, однако, по прежнему, до сих пор, все еще|равно, так же, опять|снова .. не",
});

const PROBLEM = wordList({
  en: `can|could|does|did|do|will|is|are|was|has|have|had not, unable, never, fail|fails|failed|failing, error|errors, broken|broke, crash*, stuck, frozen|freez*,
    missing, damaged, wrong, late, delayed, lost, without any, locked out, declined, rejected, stopped, keeps, leak*, cracked, cold, disappeared, vanished, problem, faulty,
    no access|signal|sound|internet|power|water|heating|receipt|email|confirmation|sign|tickets, still, overcharged, nothing, charged .. but, paid ... but`,
  ru: `не ? работа*|могу|можем|получ*|приш*|приход*|открыва*|загружа*|груз*|включ*|проход*|прош*|появ*|вижу|запуска*|отобража*|привез*|достав*|хвата*|удает*|пуска*|зачисл*|начисл*|помог*|актив*|дош*|отправ*|сохран*|приех*|тот|то|та|те|выход*|видно|вход*|заход*,
    ошибк*, слома*, сбой, завис|зависа*|зависл*, вылета*, пропал*, исчез*, поврежд*, разбит*, брак*, опозда*, задерж*, потеря*, проблем*, все еще, до сих пор, заблокир*, тормоз*, глючит,
    а ... нет, так и не|нет, списал*|оплатил*|ушли|снял* ... а|но, нет ? воды|света|отопления|интернета|доступа|связи|звука|чека, течет|протека*`,
});

/** «Не» before any Russian verb in the third person or the past. */
const SOMETHING_DOES_NOT = /(?<!\p{L})не \p{L}{2,}(?:[еёи]т|[уюая]т|л[аои]?)(?:с[яь])?(?!\p{L})/iu;

const affirms = (sentence: Sentence, list: typeof SOLVED): boolean =>
  !sentence.isQuestion && !isConditional(sentence) && list.all(sentence).some((match) => !isNegated(sentence, match));

/** Whether the customer's message says that all is well, reports something wrong, or does neither. */
export function stateOf(message: Sentence[]): "solved" | "problem" | "neutral" {
  const stillOpen = message.some((sentence) => STILL_OPEN.has(sentence));
  if (!stillOpen && message.some((sentence) => affirms(sentence, SOLVED))) return "solved";
  if (
    message.some(
      (sentence) =>
        (PROBLEM.has(sentence) || SOMETHING_DOES_NOT.test(sentence.text)) &&
        !(sentence.isQuestion && isConditional(sentence)),
    )
  )
    return "problem";
  const words = message.reduce((sum, { tokens }) => sum + tokens.length, 0);
  const onlyThanks =
    words <= 8 && message.some((sentence) => THANKS.has(sentence)) && !message.some(({ isQuestion }) => isQuestion);
  return onlyThanks && !stillOpen ? "solved" : "neutral";
}
