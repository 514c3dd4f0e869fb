import type { TextLanguage } from "../../domain/text.ts";
import type { Sentence } from "./sentences.ts";

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const ENGLISH =
  words(`the and is are was were be been to of it that this you your we our my i for with on at not have has had will can
  do does did how what when where why which please thanks thank yes hi hello from if or they there would could should sorry`);
const NOT_ENGLISH = words(`der das und ist nicht sie ich wir ihr ihre ihren bitte ein eine mit für wird haben danke zu
  el los las que por para con una es su sus está usted gracias hola puede del
  le les des est vous votre nous pas une pour avec merci bonjour dans je et
  il che di non sono grazie della não você obrigado seu sua uma het een niet je uw voor van
  ve bir için bu nie się jest na yang dan anda untuk tidak och att är`);
const NOT_RUSSIAN = words("що це ласка дякую або ще съм това който се са");

/** The language of most of the words. Latin words in a Russian text are product names, so Russian needs only a third. */
export function languageOf(sentences: readonly Sentence[]): TextLanguage {
  const count = { latin: 0, cyrillic: 0, otherScript: 0, english: 0, notEnglish: 0, notRussian: 0 };
  for (const { tokens, region } of sentences) {
    if (region === "code") continue;
    for (const { word } of tokens) {
      if (/^[a-zß-ɏ]+$/.test(word)) {
        count.latin++;
        if (ENGLISH.has(word)) count.english++;
        else if (NOT_ENGLISH.has(word) || /[ß-ɏ]/.test(word)) count.notEnglish++;
      } else if (/^[Ѐ-ӿ]+$/.test(word)) {
        count.cyrillic++;
        if (NOT_RUSSIAN.has(word) || /[^а-я]/.test(word)) count.notRussian++;
      } else if (/^\p{L}+$/u.test(word)) count.otherScript += Math.ceil(word.length / 4);
    }
  }
  const { latin, cyrillic, otherScript, english, notEnglish, notRussian } = count;
  if (otherScript > (latin + cyrillic) / 2) return "other";
  if (cyrillic > 0 && (cyrillic * 2 >= latin || cyrillic > english * 2))
    return notRussian * 10 > cyrillic ? "other" : "ru";
  if (notEnglish > english && latin > 2) return "other";
  if (english > 0) return "en";
  return latin >= 12 ? "other" : "unknown";
}

/** A caller's name for a language: "ru", "ru-RU", "Russian", "русский". */
export function languageNamed(name: string): TextLanguage {
  if (/^(?:ru(?![a-z])|rus|рус)/i.test(name)) return "ru";
  return /^(?:en(?![a-z])|eng|англ)/i.test(name) ? "en" : "other";
}
