import type { Voice } from "./visit.ts";

type Wording = [pattern: RegExp, en: string, ru: string];

const NEEDS_SPECIALIST: Record<string, [en: string, ru: string]> = {
  legal_threat: ["a legal threat", "угроза судом или жалобой"],
  data_rights: ["a request about personal data", "запрос о персональных данных"],
  security_incident: ["a security incident", "инцидент безопасности"],
  chargeback: ["a chargeback", "оспаривание платежа"],
  double_charge: ["a double charge", "двойное списание"],
  data_loss: ["lost data", "потеря данных"],
  outage: ["an outage", "недоступность сервиса"],
};

/** A route's reason is written for whoever runs the gate. These say the usual ones to a reviewer, who changes no setting. */
const WORDINGS: Wording[] = [
  // The list of issues says the same, and better.
  [/Issues of \w+ severity: [^.]*\. ?/g, "", ""],
  [
    /The built-in scorer cannot judge meaning\. Set .*/,
    "No model has read it, so check that it answers the customer.",
    "Модель его не читала: проверьте, отвечает ли он на вопрос клиента.",
  ],
  [
    /The risk tier is \w+, and .*/,
    "Replies at this risk need a person.",
    "Ответы с таким риском отправляет только человек.",
  ],
  [/The score is under ([\d.]+)\./, "$&", "Оценка ниже $1."],
  [/A lead has stopped auto-send\./, "$&", "Руководитель остановил автоотправку."],
  [/Auto-send is off in this profile\./, "$&", "В этом профиле автоотправка выключена."],
  [/No issue stands in the way\./, "", ""],
  [/The check did not finish by its deadline\./, "$&", "Проверка не завершилась в срок."],
  [/The (\w+) stage gave no result \((\w+)\)\./g, "$&", "Этап $1 не дал результата ($2)."],
  [/The model gave no score \((\w+)\), and [^.]*\./, "$&", "Модель не дала оценки ($1), поэтому смысл не проверен."],
  [/The model was unsure of:/, "$&", "Модель не уверена в ответах:"],
  [/The draft is in a language that the rules do not know\./, "$&", "Правила не знают языка этого черновика."],
  ...Object.entries(NEEDS_SPECIALIST).map(
    ([trigger, [en, ru]]): Wording => [
      new RegExp(`The ticket needs a specialist: ${trigger}\\.`),
      `The ticket needs a specialist: ${en}.`,
      `Нужен специалист: ${ru}.`,
    ],
  ),
];

export const reasonFor = (reason: string, say: Voice["say"]): string =>
  WORDINGS.reduce((text, [pattern, en, ru]) => text.replace(pattern, say(en, ru)), reason).trim();
