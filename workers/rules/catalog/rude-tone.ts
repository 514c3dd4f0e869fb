import { messageOf } from "../../../shared/messages/catalog.ts";
import { type Match, wordList } from "../../../shared/reading/text/word-list.ts";
import { defineRule, type Finding, holding } from "../rule.ts";

const INSULT = wordList({
  en: `idiot*|moron*|imbecil*|dumbass|asshole*|jackass|fuck*|bullshit|dimwit*|halfwit*|numbskull, you|your .. stupid|dumb|illiterate|incompetent|clueless|brainless|pathetic|braindead, are you ? blind|deaf|thick|dense|slow|insane|crazy|drunk,
    you .. fool|loser|clown|liar|noob|muppet|crybaby, stupid|dumb|idiotic question*|complaint*, shut up, piss|bugger|sod off, screw you, get lost, go to hell, use your brain`,
  ru: `идиот*|дебил*|кретин*|придур*|дурак*|дура|дуры|тупиц*|болван*|безмозгл*|долбо*|мудак*|нахер|нахрен|нахуй|хуй*|пизд*|бля|блядь|олух*|бестолоч*|бестолков*|рукожоп*|криворук*|недоум*|истеричк*|нытик*|нуб, вы|ты .. тупой|тупая|тупые|тупите|слепой|слепая|слепые|безграмотн*|неадекват*|ненормальн*|глупы*|глупая,
    туп*|глуп*|дурацк* вопрос*, каким|какой|такой|таким|настолько туп*|глуп*|слеп*, заткни*|отвали*, руки ? кривые, кривые|кривыми руки|руками, руки не из, включите ? мозг*|голову, мозгов нет`,
});

const RUDE = wordList({
  en: `stop ? wasting|bothering|whining|complaining|spamming|pestering|moaning|nagging|asking|messaging|emailing|crying, quit ? whining|complaining|bothering|asking|moaning, wast* my|our time, not my|our problem|job|concern, deal with it, get over it, ^too bad, tough luck, ^whatever you say,
    i|we do not care, figure it out yourself, google it, how many times, i|we ? already told you, can you not read, can not you read, read the ? manual|faq|docs ... before|instead, take it or leave it, leave us|me alone, better things to do, not have time for, go elsewhere, end of discussion|story, not going to repeat|explain, grow up, not ? babysit*,
    ^calm down, you ? ? ? calm down, ^chill out, not ? only customer|client, ^idk|dunno|lol, lol|lmao idk|dunno, order|buy|shop .. elsewhere next, order|buy|shop from someone|somebody else`,
  ru: `хватит|прекратите|перестаньте ? ныть|писать|спамить|истерить|жаловаться|доставать|отвлекать|названивать|строчить|дергать|ныть|истерику|задавать|засорять, отстаньте|достали|надоели|задолбал*, не наша|наши|моя|мои проблема|проблемы|забота|заботы, ваши проблемы, мне|нам ? плевать|пофиг|безразлично, мне|нам все равно,
    сколько ? раз|можно ? повторять|объяснять|говорить|писать|спрашивать, разбирайтесь сами, сами разбирайтесь, читать ? умеете, русским языком, не тратьте|отнимайте ? мое|наше время, не морочьте|выносите, не нравится ... уходите|идите|ищите|не, погуглите, разговор окончен, вас много, не отвлекайте, не до вас, не нянь*, для особо одаренных,
    ^успокойтесь|угомонитесь|остыньте, вы у нас не один|одна|одни|единственн*, вы ? такой|такая|такие не один|одна|одни, ^хз, заказывайте|покупайте|идите ? другом|других|конкурент*`,
});

export const rudeTone = defineRule({
  code: "rude_tone",
  basis: "suspicion",
  why: "Flags dismissive and rude phrases, and an insult as high. The customer's own words in a quoted thread pass.",
  message: messageOf("rude_tone.message"),
  fix: messageOf("rude_tone.fix"),
  find({ draft, ticket }) {
    // A product may have such a word in a name.
    const isName = ({ span }: Match): boolean =>
      ticket.sources.some(
        ({ text }) =>
          /^\p{Lu}/u.test(draft.plain.text.slice(...span)) && text.includes(draft.plain.text.slice(...span)),
      );
    const insults = draft.body.filter((sentence) => !INSULT.all(sentence).every(isName));
    const rude = holding(draft.body, RUDE).filter((sentence) => !insults.includes(sentence));
    return [
      ...insults.map(
        ({ span }): Finding => ({
          span,
          severity: "high",
          message: messageOf("rude_tone.insult"),
        }),
      ),
      ...rude,
    ];
  },
});
