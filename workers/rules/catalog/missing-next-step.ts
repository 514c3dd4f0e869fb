import { messageOf } from "../../../shared/messages/catalog.ts";
import { contentRoots } from "../../../shared/reading/text/grammar.ts";
import { readSentences, type Sentence } from "../../../shared/reading/text/sentences.ts";
import { isCommitment, isInstruction } from "../../../shared/reading/text/steps.ts";
import { wordList } from "../../../shared/reading/text/word-list.ts";
import { stateOf } from "../../../shared/reading/ticket/resolution.ts";
import { messageSentences, type Ticket } from "../../../shared/reading/ticket/ticket.ts";
import { defineRule } from "../rule.ts";

/** Sounds like a step and moves nothing, unless a source gives it as the step. */
const BRUSH_OFF = wordList({
  en: `later|sometime|eventually, at some point, be patient, bear with, just|please wait, spam|junk, feel free, not hesitate, anything else, any ? questions, hopefully|hope, do our|my best, keep .. mind, take .. seriously|board|account|note, look into it|this, rest assured, have a ? day|evening|weekend, strive|improve`,
  ru: "позднее|позже|попозже, подождите|ожидайте|ждите|потерпите, наберитесь, спам*, будут|возникнут|остались|появятся ? вопросы, надеемся|надеюсь, когда нибудь, как нибудь, постараемся|стараемся, примем|приняли к|во сведению|внимание, учтем, обязательно разберемся, оставайтесь",
});
const REGRET = wordList({ en: "sorry|apolog*|frustrat*", ru: "сожалеем|жаль|извин*|прости*" });
const BY_WHEN = wordList({ en: "today|tomorrow|within|by|hour*|minutes", ru: "сегодня|завтра|течение|до|час*|минут*" });

const DONE = wordList({
  en: `i|we ? ? fixed|restored|corrected|refunded|replaced|reset|unlocked|resent|reissued|credited|applied|added|ordered|booked|cancelled|changed|updated|removed|issued|arranged|moved|switched|extended|activated|processed|rebooked|sent,
    been|was|is ? fixed|restored|corrected|refunded|replaced|unlocked|issued|credited|cancelled|updated|processed|scheduled|booked|sent|applied|approved|reversed, will|should ? arrive|appear|land|show|reach|back|restored|delivered|released|come|clear|drop, is due|expected, on its|the way`,
  ru: `исправил*|восстановил*|устранил*|разблокировал*|вернул*|оформил*|начислил*|отправил*|заменил*|отменил*|перенес*|продлил*|активировал*|зачислил*|назначил*|добавил*|пересчитал*|записал*,
    выплачен*|исправлен*|восстановлен*|оформлен*|начислен*|отправлен*|зачислен*|назначен*|возвращен*|запланирован*|одобрен*|выполнен*, придет|придут|поступит|поступят|приедет|привезет|появится|появятся|вернется|вернутся|восстанов*|доставит|доставим|включат|дадут|отобразится`,
});

function sourceRoots(ticket: Ticket): Set<string> {
  return new Set(
    ticket.sources.flatMap(({ text }) => readSentences(text).flatMap(({ tokens }) => contentRoots(tokens))),
  );
}

function restsOn(sentence: Sentence, known: Set<string>, words: number): boolean {
  const roots = contentRoots(sentence.tokens);
  const shared = roots.filter((root) => known.has(root)).length;
  return shared >= words && shared >= roots.length * 0.4;
}

export const missingNextStep = defineRule({
  code: "missing_next_step",
  basis: "suspicion",
  why: 'Flags a reply to an open problem that gives the customer no step, asks nothing, and says of nothing that it was or will be done. "Try later" is no step unless a source gives it. High for a payment under `must_include_next_step_for_payment_issues`.',
  message: messageOf("missing_next_step.message"),
  fix: messageOf("missing_next_step.fix"),
  find({ draft, ticket, flags, risk }) {
    const message = messageSentences(ticket);
    const state = stateOf(message);
    const onlyRegrets =
      state === "neutral" &&
      draft.body.some((sentence) => REGRET.has(sentence)) &&
      !message.some(({ isQuestion }) => isQuestion);
    if ((state !== "problem" && !onlyRegrets) || draft.language === "other") return [];
    const moves = draft.body.filter(
      (sentence) => sentence.isQuestion || isInstruction(sentence) || isCommitment(sentence) || DONE.has(sentence),
    );
    const brushOffs = moves.filter((sentence) => BRUSH_OFF.has(sentence) && !BY_WHEN.has(sentence));
    if (moves.length > brushOffs.length || draft.own.length > draft.body.length) return [];
    const known = sourceRoots(ticket);
    if (brushOffs.some((sentence) => restsOn(sentence, known, 2))) return [];
    const isPayment = flags.has("must_include_next_step_for_payment_issues") && risk?.topic === "billing";
    // A fact or an explanation from the sources answers a customer who asked for one.
    if (
      (state === "neutral" || message.some((sentence) => sentence.isQuestion || isInstruction(sentence))) &&
      draft.body.some((sentence) => /\d/.test(sentence.text) || (!isPayment && restsOn(sentence, known, 2)))
    )
      return [];
    return [{ span: brushOffs.at(-1)?.span, severity: isPayment ? "high" : undefined }];
  },
});
