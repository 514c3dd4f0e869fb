import { wordsOfName } from "../../basics/names.ts";
import { isNegated } from "../text/grammar.ts";
import { asSentence, type Sentence } from "../text/sentences.ts";
import { type WordList, wordList } from "../text/word-list.ts";

/** An exception is what the writer themselves calls one, or a gesture. */
export type Offer = "gift" | "exception";

const EXCEPTION = wordList({
  en: "as a one off|time, as an exception, make|made|making an exception, just this once, as a ? gesture|courtesy, goodwill gesture",
  ru: "в виде|порядке|качестве исключения, сделаю|сделаем|сделал*|делаем ? исключение, в качестве извинени*",
  de: "ausnahmsweise, aus kulanz, als ? entschuldigung|entschädigung|wiedergutmachung|dankeschön",
  es: "excepcionalmente, como excepción|detalle|gesto|cortesía, forma|manera|carácter excepcional",
  fr: "exceptionnellement, titre exceptionnel|commercial, geste commercial",
  pt: "como exceção|cortesia, abrir|abri uma exceção",
});

const GIFT = wordList({
  en: "discount*|voucher*|coupon*|complimentary|goodwill|promo*|waive*|bonus*|gift*|credit, % off, $|£|€ ? ? off, free month*|week*|upgrade|year, month*|week*|year free, on us, on the house, half price",
  ru: "скидк*|промокод*|купон*|подар*|дарим|дарю|бонус*|сертификат*|акци*, бесплатн* месяц*|недел*, месяц*|недел* бесплатно",
  de: "rabatt*|gutschein*|nachlass|schenke*|geschenk*|erlasse*|gratismonat*",
  es: "descuento*|cupón|bono|regal*|vale",
  fr: "remise|réduction|cadeau*|offert*, bon d achat",
  pt: "desconto*|cupom|brinde|presente|cortesia, pela metade",
});

const GIVES = wordList({
  en: "i|we .. give|giving|given|add|adding|added|apply|applying|applied|offer|offering|throw|knock|take|waive|waived|waiving|send|sending|put, here is a|your, on us, on the house",
  ru: "дам|дадим|даю|дарим|дарю|подарим|подарю|сделаю|сделаем|предоставим|предоставлю|добавлю|добавим|начислю|начислим|держите, в подарок",
  de: "schenke*|erlasse*|gewähre*|gebe|geben|schreibe|schreiben",
  es: "regal*|aplico|aplicamos|aplicaré|aplicaremos|ofrezco|ofrecemos|doy|damos|añado|añadimos",
  fr: "offr*|accord*|appliqu*",
  pt: "dou|damos|dar|ofere*|aplic*|ganha|sai",
});

const says = (sentence: Sentence, list: WordList): boolean =>
  list.all(sentence).some((match) => !isNegated(sentence, match));

/** What a sentence gives the customer beyond what they bought. */
export function offerIn(sentence: Sentence): Offer | undefined {
  if (sentence.isQuestion) return undefined;
  if (says(sentence, EXCEPTION)) return "exception";
  return says(sentence, GIFT) && says(sentence, GIVES) ? "gift" : undefined;
}

/** True when published terms or a record speak of such an offer. */
export const speaksOf = (offer: Offer | undefined, text: string): boolean =>
  (offer === "gift" ? GIFT : EXCEPTION).has(asSentence(wordsOfName(text)));
