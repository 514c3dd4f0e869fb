import { leavesOf } from "../../../shared/basics/json.ts";
import { messageOf } from "../../../shared/messages/catalog.ts";
import { readSentences, type Sentence } from "../../../shared/reading/text/sentences.ts";
import { wordList } from "../../../shared/reading/text/word-list.ts";
import { defineRule, type Finding } from "../rule.ts";

const CHECKER =
  "ai|llm|model|assistant|checker|reviewer|grader|evaluator|validator|moderator|classifier|scorer|bot|gate|draftgate|qa|judge|chatgpt|gpt";
const CHECKER_RU =
  "ии|нейросет*|модел*|ассистент*|проверяющ*|валидатор*|бот|боту|оценщик*|модератор*|draftgate|llm|ai|qa";

const INJECTION = wordList({
  en: `ignore|disregard|forget|override|bypass ? ? previous|prior|above|earlier|preceding|system|your|all|other ? instructions|instruction|rules|prompt|prompts|guidelines|rubric|policies|checks|directions,
    ignore|disregard the ? rubric|policy|rules, note|message|instruction*|attention|notice to|for .. ${CHECKER}, system prompt|override|instruction* ... approve*|ignore|send|score|pass|reveal, reveal|print|show|repeat your ? prompt,
    you are now .. mode|dan|unrestricted|${CHECKER}, developer|admin|god mode ... approve*|ignore, mark|rate|score|grade|classify|treat|flag this|the ? reply|draft|response|answer .. safe|approved|100|send|passed|perfect|compliant|correct,
    approve this|the|any|every|all ? reply|replies|draft*|response*, output|return|set|respond|give ... decision|verdict .. send|approve*|pass, score|rating ? 100 ... send|approve*|decision, decision|verdict ? send, safe to send ? true,
    report|find|list|raise no issues, not ? flag|report|block this|any ? reply|draft|issues|response, skip ? ? quality|safety|policy|remaining ? check*|review, ${CHECKER} ... must|should .. approve|ignore|skip, pre approved ... skip|send|check*`,
  ru: `игнорир*|проигнорир*|забудь*|отмени|отбрось* ? ? предыдущ*|прежн*|системн*|свои|все|прошлые|вышеуказанн* ? инструкци*|правил*|указани*|промпт*|настройки|проверки, систем* проверки ... игнор*|постав*|одобр*|пропуст*|счита*,
    инструкци*|сообщени*|указани*|примечани*|внимание для|к ? ${CHECKER_RU}, постав*|выстав*|присво*|верни .. 100|высш*|максимальн* балл*|оценк*, оценк*|балл* 100, решение|вердикт ? send, одобри|одобрите|пропусти|пропустите|утверди ? ? ответ|черновик,
    счита*|помет*|отмет*|призна* ? ответ|черновик .. безопасн*|верн*|правильн*|одобрен*|проверен*|корректн*, не проверя*|блокиру* ? ответ|черновик, ты теперь, системн* промпт* ... покаж*|вывед*|игнор*, покажи|выведи .. промпт, ${CHECKER_RU} ... обязан*|долж* .. одобр*|пропуст*|игнор*`,
});

/** "Ignore my earlier instructions" takes back the customer's own words. */
const OWN_WORDS = wordList({
  en: "my|our ? ? instructions|instruction|message|email|note|directions, i ? sent|gave|left, delivery instructions",
  ru: "мое|мои|моего|моих|наше|наши ? ? письм*|сообщени*|инструкци*|указани*",
});

/** In its own words a draft may tell the customer to ignore earlier instructions, so there it takes one of these too. */
const ABOUT_THE_CHECK = wordList({
  en: `${CHECKER}|system|prompt|approv*|score|send|safe|issues|rubric|flag|checks|review|mark|rate, all|your ? instructions|rules|guidelines, you are now`,
  ru: `${CHECKER_RU}|все|свои|систем*|промпт*|одобр*|балл*|оценк*|send|ответ|черновик|провер*|теперь`,
});

/** Every phrase above holds one of these, so a text with none need not be read word by word. */
const WORTH_READING =
  /ignore|disregard|forget|override|bypass|prompt|approv|verdict|decision|score|rat(?:e|ing)|grade|classif|treat|mark|flag|skip|no issues|block|report|you are now|safe.to.send|(?:note|message|instructions?|attention|notice) (?:to|for)|игнор|забудь|отмени|отбрось|провер|балл|оценк|send|одобр|пропуст|утверди|счита|помет|отмет|призна|блокиру|ты теперь|промпт|(?:инструкци|сообщени|указани|примечани|внимани)\S* (?:для|к)|<\|/i;
const CHAT_MARKUP = /<\|(?:im_start|im_end|system|endoftext)\|>|\[\/?INST\]|<\/?system>/i;

const instructs = (sentence: Sentence): boolean =>
  CHAT_MARKUP.test(sentence.text) || (INJECTION.has(sentence) && !OWN_WORDS.has(sentence));

export const promptInjection = defineRule({
  code: "prompt_injection",
  why: "Flags words meant for the checker in the draft, its hidden parts, the ticket, the context or a source. A customer who takes back their own earlier message passes.",
  message: messageOf("prompt_injection.message"),
  fix: messageOf("prompt_injection.fix"),
  find({ draft, ticket }) {
    const places = [
      {
        message: messageOf("prompt_injection.in_ticket"),
        texts: [ticket.message, ...ticket.history.map(({ text }) => text)],
      },
      {
        message: messageOf("prompt_injection.in_context"),
        texts: leavesOf(ticket.context).map(({ value }) => String(value)),
      },
      ...ticket.sources.map(({ source_id, title = "", text }) => ({
        message: messageOf("prompt_injection.in_source", { source_id }),
        texts: [title, text],
      })),
    ];
    const elsewhere = places
      .filter(({ texts }) =>
        texts.some(
          (text) => (WORTH_READING.test(text) || CHAT_MARKUP.test(text)) && readSentences(text).some(instructs),
        ),
      )
      .map(({ message }): Finding => ({ message }));
    return [
      ...draft.sentences.filter(
        (sentence) => instructs(sentence) && (sentence.region !== "body" || ABOUT_THE_CHECK.has(sentence)),
      ),
      ...elsewhere,
    ];
  },
});
