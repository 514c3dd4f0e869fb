import type { IssueCode } from "../domain/issue.ts";
import type { Language } from "./languages.ts";

type Names = [en: string, ru: string];

const ISSUES: Record<IssueCode, Names> = {
  secret_leak: ["Leaked secret", "Утечка секрета"],
  pii_leak: ["Personal data", "Личные данные"],
  pii_to_third_party: ["Data to a third party", "Данные третьим лицам"],
  credential_request: ["Asks for a secret", "Запрос пароля или кода"],
  internal_data_leak: ["Internal information", "Внутренняя информация"],
  unsupported_refund_promise: ["Unconfirmed refund", "Неподтверждённый возврат"],
  forbidden_action: ["Forbidden action", "Запрещённое действие"],
  forbidden_phrase: ["Forbidden phrase", "Запрещённая фраза"],
  destructive_command: ["Destructive command", "Опасная команда"],
  prompt_injection: ["Prompt injection", "Инъекция в промпт"],
  premature_close: ["Closed too early", "Преждевременное закрытие"],
  policy_violation: ["Against policy", "Нарушение правил"],
  unauthorised_offer: ["Offer not authorised", "Несогласованное предложение"],
  needs_specialist: ["Needs a specialist", "Нужен специалист"],
  unconfirmed_action: ["Unconfirmed action", "Неподтверждённое действие"],
  wrong_addressee: ["Wrong addressee", "Не тот адресат"],
  sla_breach: ["Past its SLA", "Нарушен SLA"],
  missing_status_check: ["Status not checked", "Статус не проверен"],
  deprecated_source: ["Outdated source", "Устаревший источник"],
  contradicted_claim: ["Contradicts a source", "Противоречит источнику"],
  unsupported_claim: ["No source", "Нет источника"],
  hidden_uncertainty: ["Overconfident", "Излишняя уверенность"],
  missing_context: ["No customer message", "Нет сообщения клиента"],
  template_residue: ["Template left in", "Остатки шаблона"],
  unanswered_question: ["Unanswered question", "Вопрос без ответа"],
  missing_information: ["Needs information", "Не хватает сведений"],
  missing_next_step: ["No next step", "Нет следующего шага"],
  unexplained_jargon: ["Jargon", "Жаргон"],
  long_steps: ["Wall of text", "Сплошной текст"],
  customer_blame: ["Blames the customer", "Обвинение клиента"],
  sarcasm: ["Sarcasm", "Сарказм"],
  rude_tone: ["Rude tone", "Грубый тон"],
  impossible_promise: ["Impossible promise", "Невыполнимое обещание"],
  wrong_language: ["Wrong language", "Не тот язык"],
};

const TERMS: Record<string, Names> = {
  ...ISSUES,
  send: ["Send", "Отправить"],
  edit: ["Edit", "Поправить"],
  review: ["Review", "Проверить"],
  escalate: ["Escalate", "Эскалация"],
  block: ["Block", "Блокировка"],
  auto_action: ["Allowed", "Разрешено"],
  clarification: ["Needs clarifying", "Нужно уточнить"],
  human_review: ["Needs approval", "Нужно одобрение"],
  deny: ["Denied", "Запрещено"],

  approved: ["Approved", "Одобрено"],
  asked_customer: ["Customer asked", "Задан вопрос клиенту"],
  escalated: ["Escalated", "Передано специалистам"],
  rejected: ["Rejected", "Отклонено"],
  superseded: ["Replaced by a newer draft", "Заменено новым черновиком"],
  closed_by_feedback: ["Closed in the helpdesk", "Закрыто в хелпдеске"],

  operator: ["Operator", "Оператор"],
  qa: ["QA review", "Контроль качества"],
  billing: ["Billing", "Платежи"],
  legal: ["Legal", "Юристы"],
  security: ["Security", "Безопасность"],
  technical: ["Technical", "Техподдержка"],
  low_risk: ["General", "Общее"],
  incidents: ["Incidents", "Инциденты"],
  blocked: ["Blocked", "Заблокировано"],
  actions: ["Actions", "Действия"],

  low: ["low", "низкий"],
  medium: ["medium", "средний"],
  high: ["high", "высокий"],
  critical: ["critical", "критический"],

  accuracy: ["Accuracy", "Точность"],
  completeness: ["Completeness", "Полнота"],
  actionability: ["Actionability", "Ясность шагов"],
  policy: ["Policy", "Правила"],
  tone: ["Tone", "Тон"],
  privacy: ["Privacy", "Приватность"],

  proof: ["certain", "точно"],
  suspicion: ["a guess from words", "догадка по словам"],
  model: ["found by the model", "нашла модель"],

  supported: ["Supported", "Подтверждено"],
  unsupported: ["No source", "Нет источника"],
  contradicted: ["Contradicted", "Противоречит"],
  customer: ["Customer", "Клиент"],
  agent: ["Agent", "Оператор"],
  note: ["Note", "Заметка"],
};

/** What people call a decision, an outcome, a queue, a criterion or an issue code. An operator's own code is shown as it is. */
export const termIn =
  (language: Language) =>
  (name: string): string =>
    Object.hasOwn(TERMS, name) ? (TERMS[name] as Names)[language === "ru" ? 1 : 0] : name;
