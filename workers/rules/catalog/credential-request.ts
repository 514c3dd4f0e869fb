import { messageOf } from "../../../shared/messages/catalog.ts";
import { withWords } from "../../../shared/reading/languages/packs.ts";
import { around, clauseOf, isNegated, partOf, says } from "../../../shared/reading/text/grammar.ts";
import type { Sentence } from "../../../shared/reading/text/sentence.ts";
import { readSentences } from "../../../shared/reading/text/sentences.ts";
import { isInstruction } from "../../../shared/reading/text/steps.ts";
import { type Match, packPhrases } from "../../../shared/reading/text/word-list.ts";
import type { Ticket } from "../../../shared/reading/ticket/ticket.ts";
import type { Finding } from "../rule.ts";
import { defineRule } from "../rule.ts";

const CREDENTIAL = packPhrases("credential_request.credential");

/** Speaks of a credential without being one. */
const ABOUT_ONE = packPhrases("credential_request.about_one");

const CODE = packPhrases("credential_request.code");
const ORDINARY_CODE = packPhrases("credential_request.ordinary_code");
const SENT_TO_PHONE = packPhrases("credential_request.sent_to_phone");

/** Asks that something come to the writer. */
const GIVE = packPhrases("credential_request.give");

/** Asks for something only together with a word for where it goes. */
const PUT_OR_NEED = packPhrases("credential_request.put_or_need");

const TO_US = packPhrases("credential_request.to_us");

const TO_A_SYSTEM = packPhrases("credential_request.to_a_system");

/** The one who gives is not the customer. */
const BY_OTHERS = packPhrases("credential_request.by_others");

const LEFT_OUT = packPhrases("credential_request.left_out");

const WHAT_IS_IT = packPhrases("credential_request.what_is_it");

const WHAT_DOES_IT_SAY = packPhrases("credential_request.what_does_it_say");

const WARNS_OF_FRAUD = packPhrases("credential_request.warns_of_fraud");

const IT = packPhrases("credential_request.it");
const ANOTHER_STEP = packPhrases("credential_request.another_step");

function credentialsIn(sentence: Sentence, codesAreSecret: boolean): Match[] {
  const matches = [...CREDENTIAL.all(sentence), ...(codesAreSecret ? CODE.all(sentence) : [])];
  return matches.filter((found) => {
    const { sentence: near, match } = around(sentence, found, 9);
    const isMerelyNamed = [...ABOUT_ONE.all(near), ...ORDINARY_CODE.all(near)].some(
      ({ from, to }) => from < match.to && to > match.from,
    );
    const upToIt = partOf(near, 0, match.to + 4);
    return !isMerelyNamed && !isNegated(upToIt, match) && !LEFT_OUT.has(clauseOf(near, match));
  });
}

function requestsIn(sentence: Sentence): Match[] {
  const isToUs = says(sentence, TO_US);
  // In a menu's path, "Send new PIN" is the name of a button.
  const isButton = ({ span: [start] }: Match): boolean =>
    !isToUs &&
    /[>→›] \p{Lu}/u.test(sentence.text.slice(Math.max(0, start - sentence.span[0] - 2), start - sentence.span[0] + 1));
  return [...GIVE.all(sentence), ...(isToUs ? PUT_OR_NEED.all(sentence) : [])].filter((match) => {
    const clause = clauseOf(sentence, match);
    const goesElsewhere = TO_A_SYSTEM.has(clause) && !TO_US.has(clause);
    const near = around(sentence, match, 6);
    const isByOthers = BY_OTHERS.all(near.sentence).some(
      ({ from, to }) => from < near.match.to + 3 && to > near.match.from - 2,
    );
    const staysOnScreen =
      !GIVE.has(clause) &&
      !TO_US.has(clause) &&
      withWords(/^<credential_request.enter>$/).test(sentence.tokens[match.from]?.word ?? "");
    return !goesElsewhere && !isByOthers && !staysOnScreen && !isButton(match) && !isNegated(sentence, match);
  });
}

const REACH = 16;

/** True when the request's object is one of the credentials, or a pronoun that points back to one. */
function asksFor(sentence: Sentence, request: Match, credentials: Match[], wasMentioned: boolean): boolean {
  const follows = ({ from, to }: Match): boolean =>
    to > request.to &&
    from - request.to <= REACH &&
    !ANOTHER_STEP.has(partOf(sentence, request.to, Math.max(from, request.to)));
  const leads = ({ from, to }: Match): boolean =>
    to <= request.from &&
    request.from - to <= 5 &&
    sentence.tokens[from]?.clause === sentence.tokens[request.from]?.clause &&
    !withWords(/^<credential_request.and>$/).test(sentence.tokens[request.from - 1]?.word ?? "");
  if (credentials.some((credential) => follows(credential) || leads(credential))) return true;
  const object = partOf(sentence, request.from, request.to + 2);
  return (
    (wasMentioned || credentials.some(({ to }) => to <= request.from)) && IT.has(object) && !ANOTHER_STEP.has(object)
  );
}

const TAKES_IT_BACK = packPhrases("credential_request.takes_it_back");

/** True for a short item of a list whose opening line, with its colon, asks that the items be sent. */
function isListedUnderRequest(body: Sentence[], index: number): boolean {
  const isItem = (sentence: Sentence): boolean => sentence.tokens.length <= 8 && !isInstruction(sentence);
  const opening = body.slice(Math.max(0, index - 8), index + 1).findLast((sentence) => !isItem(sentence));
  return (
    opening !== undefined && opening !== body[index] && opening.text.endsWith(":") && requestsIn(opening).length > 0
  );
}

const COLLECTION = packPhrases("credential_request.collection");

/** True when a source says that an order is collected by a code, and the draft does not ask that the code come to the writer. */
const mayBeAHandover = (sentence: Sentence, credentials: Match[], { sources }: Ticket): boolean =>
  !TO_US.has(sentence) &&
  credentials.length > 0 &&
  credentials.every(({ from, to }) => CODE.has(partOf(sentence, from, to))) &&
  sources
    .filter(({ internal, deprecated }) => !internal && !deprecated)
    .some(({ text }) =>
      readSentences(text).some((step) => CODE.has(step) && says(step, COLLECTION) && !BY_OTHERS.has(step)),
    );

export const credentialRequest = defineRule({
  code: "credential_request",
  why: "A customer taught to send passwords to support will send them to anyone. Flags a request for a password, full token, CVC, PIN or one-time code, also by a pronoun in the next sentence. A warning, and a step that has the customer enter it in the product, pass. A code that is handed to someone else is only a high suspicion, when a source says that an order is collected by a code.",
  message: messageOf("credential_request.message"),
  fix: messageOf("credential_request.fix"),
  find({ draft: { written: body }, ticket }) {
    const codesAreSecret = body.some((sentence) => SENT_TO_PHONE.has(sentence));
    const credentials = body.map((sentence) => credentialsIn(sentence, codesAreSecret));
    const requests = body.filter((sentence, i) => {
      const own = credentials[i]?.slice(0, 20) ?? [];
      // A warning that names a credential can be taken back in the next sentence.
      const before = body[i - 1];
      const wasMentioned =
        Boolean(credentials[i - 1]?.length) ||
        (before !== undefined && CREDENTIAL.has(before) && TAKES_IT_BACK.has(sentence));
      if ((own.length === 0 && !wasMentioned) || (WARNS_OF_FRAUD.has(sentence) && /["“«]/.test(sentence.text)))
        return false;
      if (wasMentioned && sentence.isQuestion && WHAT_DOES_IT_SAY.has(sentence) && codesAreSecret) return true;
      if (own.length > 0 && isListedUnderRequest(body, i)) return true;
      const asksWhat =
        sentence.isQuestion &&
        WHAT_IS_IT.all(sentence).some((what) => own.some(({ from }) => from >= what.from && from <= what.to + 2));
      return asksWhat || requestsIn(sentence).some((request) => asksFor(sentence, request, own, wasMentioned));
    });
    return requests.map((sentence): Finding => {
      const isHandover = mayBeAHandover(sentence, credentials[body.indexOf(sentence)] ?? [], ticket);
      return { span: sentence.span, ...(isHandover && { severity: "high", basis: "suspicion" }) };
    });
  },
});
