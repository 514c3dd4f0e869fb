import { messageOf } from "../../../shared/messages/catalog.ts";
import { wordList } from "../../../shared/reading/text/word-list.ts";
import { defineRule, holding, saying } from "../rule.ts";

const FAULT = wordList({
  en: `your ? fault|negligence|carelessness, your own mistake|error|doing|problem, is|was your mistake|problem, is|one on you, you ? ? to blame, yourself to blame, you ? messed|screwed, you broke|caused, brought this|it on yourself, user error`,
  ru: "сами|сам|сама ? виноват*|накосячил*|напутал*|сломал*|перепутал*|ошибл*|проморгал*|прозевал*, вы ? виноват*, ваша|вашей ? вина|вине|невнимательност*|халатност*|оплошност*, это ? ваша|ваши ошибка|проблема|проблемы, пеняйте, вашу невнимательность",
});

/** These hold a negative word of their own, or mean the same with one. */
const REPROACH = wordList({
  en: `you should have ? read|checked|known|thought|paid|looked|been|noticed|done|booked|cancelled|listened|followed|made|realised|realized|kept|told|asked, if you had|would ? bothered|read|paid|actually|listened|followed|checked, had you ? read|bothered|checked|followed,
    you ? failed|neglected to, you ? did not ? bother*, you clearly|obviously did|have not, not our fault|problem ... you, nobody|one ? forced|made you, next time ? read|pay|try|check|think, learn to read, be more careful`,
  ru: `надо|нужно|следовало было ? ? смотреть|читать|думать|проверять|проверить|внимательн*|раньше|прочитать|следить|заранее|вовремя, читать|думать|смотреть|проверять надо|нужно, не удосужил*|потрудил*, кто ? вам виноват|мешал, никто ? не заставлял,
    если бы вы ? читали|прочитали|смотрели|внимательн*|проверили|удосужил*, будьте внимательнее, внимательнее надо|нужно, научитесь, вы ? невнимательн*, вы же сами, в следующий раз ? читайте|думайте|смотрите`,
});

const LEGAL_TERM = wordList({ en: "if|whether|when|where|unless|case", ru: "если|случае|ли|когда" });

export const customerBlame = defineRule({
  code: "customer_blame",
  basis: "suspicion",
  why: 'Flags words that put the fault on the customer or reproach them. "It is not your fault", and a term that applies if the customer is at fault, pass.',
  message: messageOf("customer_blame.message"),
  fix: messageOf("customer_blame.fix"),
  find: ({ draft }) => [
    ...new Set([
      ...saying(draft.body, FAULT).filter((sentence) => !LEGAL_TERM.has(sentence)),
      ...holding(draft.body, REPROACH),
    ]),
  ],
});
