import { messageOf } from "../../../shared/messages/catalog.ts";
import { isConditional } from "../../../shared/reading/text/grammar.ts";
import { wordList } from "../../../shared/reading/text/word-list.ts";
import { stateOf } from "../../../shared/reading/ticket/resolution.ts";
import { messageSentences } from "../../../shared/reading/ticket/ticket.ts";
import { defineRule, saying } from "../rule.ts";

const CASE = "ticket|case|request|conversation|chat|thread|inquiry|enquiry|query|issue|matter|complaint";
const CASE_RU = "обращени*|тикет*|заявк*|запрос*|диалог*|вопрос|чат";

const CLOSES = wordList({
  en: `i|we .. close|closing|closed|resolving .. ${CASE}|this|it, ^closing this|the|your, mark* .. as ? resolved|solved|closed|done|complete, mark* this|it|${CASE} resolved|solved|closed, ${CASE} .. is|been|be|now ? closed, consider* .. resolved|closed|solved`,
  ru: `закрыва*|закрою|закроем|закрыл* .. ${CASE_RU}, ${CASE_RU} .. закрыва*|закрыт|закрыто|закрыта|закрою|закроем|закрыл*, счита*|отмеча*|помеча*|перевожу ... решенн*|решен|решено|закрыт*|исчерпан*`,
});

const FIXED_IT = wordList({
  en: "i|we ? ? fixed|restored|corrected|refunded|replaced|reset|unlocked|unblocked|resent|reissued|credited|repaired, been fixed|restored|corrected|refunded|replaced|unlocked",
  ru: "исправил*|восстановил*|устранил*|разблокировал*|починил*|вернул*|исправлен*|восстановлен*|устранен*",
});

export const prematureClose = defineRule({
  code: "premature_close",
  basis: "suspicion",
  why: "Flags a draft that closes the ticket, in words or by the `close_ticket` action, while the customer reports a problem that the draft does not say is fixed, or while the draft itself asks a question. Closing after the customer confirms passes.",
  message: messageOf("premature_close.message"),
  fix: messageOf("premature_close.fix"),
  find({ draft, ticket, request, risk }) {
    const closing = saying(draft.body, CLOSES).filter((sentence) => !isConditional(sentence) && !sentence.isQuestion);
    if (
      closing.length === 0 &&
      !request.actions?.some((action) => /^(?:close|resolve|solve)[_ ](?:ticket|conversation|case)$/.test(action))
    )
      return [];
    const state = stateOf(messageSentences(ticket));
    if (state === "solved") return [];
    const isOpen =
      (state === "problem" && saying(draft.body, FIXED_IT).length === 0) ||
      Boolean(risk?.escalation) ||
      draft.body.slice(0, -1).some(({ isQuestion }) => isQuestion);
    if (!isOpen) return [];
    return closing.length > 0 ? closing : [{}];
  },
});
