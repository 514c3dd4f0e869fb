import { messageOf } from "../../../shared/messages/catalog.ts";
import { wordList } from "../../../shared/reading/text/word-list.ts";
import { defineRule, holding } from "../rule.ts";

const MOCKERY = wordList({
  en: `what a ? shock*|surprise|concept|mystery|revelation|genius, shocker|duh|sherlock|einstein|🙄|🤡|🤦|😏|🙃|👏, who would have thought|guessed, who knew, surprise surprise, imagine that, go figure, rocket science, captain obvious, slow clap, ^genius|bravo|shocking|groundbreaking,
    ^ah yes, famously|cunningly|miraculously, ^oh ? sure|brilliant|wow|wonderful|really|joy, yeah right, congratulations|congrats|done ? ? finally|cracking|discovering|figuring|managing|finding, must be ? ? hard|difficult|exhausting to read|click|scroll, reading .. is ? ? hard|difficult|overrated|optional,
    apparently|clearly|evidently ... too hard|much|difficult, too much to ask|expect, even a|my|our ? child|toddler|kid|grandma|grandmother|monkey|cat|dog, believe it or not, as if by magic, have you tried ? reading, gold star, mind readers, crystal ball, your majesty|highness, drop everything,
    how|however will you ? survive|cope|manage, what a tragedy, ^wow ... whole|really|amazing|impressive, the horror, poor you`,
  ru: `ну да конечно, ну конечно ... же, кто бы мог подумать, вот это ? новость|сюрприз|открытие|неожиданность|поворот, какая|какой неожиданность|сюрприз, надо же, гениальн*|браво|аплодис*|шерлок|эйнштейн, капитан очевидность, же .. так сложно|трудно|тяжело, это ? так сложно|трудно,
    поздравля* ... наконец|открыти*|догадал*|додумал*, даже ? ребенок|школьник|первоклассник|бабушка|кот, представьте себе, не поверите, сюрприз сюрприз, видимо|похоже|очевидно ... непосильн*|слишком, не судьба, для слабаков, не телепат*|экстрасенс*|ясновидящ*, вопрос века, поздравля* вы первый, какая трагедия, как ? вы ? выжили|пережили, ваше величество|высочество, бросим все, открою ? секрет|тайну, о чудо, высшая математика`,
});

export const sarcasm = defineRule({
  code: "sarcasm",
  basis: "suspicion",
  why: "Flags stock phrases and emoji of mockery. Sarcasm that has no such mark needs the model.",
  message: messageOf("sarcasm.message"),
  fix: messageOf("sarcasm.fix"),
  find: ({ draft }) => holding(draft.body, MOCKERY).map(({ span }) => ({ span })),
});
