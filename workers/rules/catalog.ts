import { credentialRequest } from "./catalog/credential-request.ts";
import { customerBlame } from "./catalog/customer-blame.ts";
import { destructiveCommand } from "./catalog/destructive-command.ts";
import { forbiddenAction } from "./catalog/forbidden-action.ts";
import { forbiddenPhrase } from "./catalog/forbidden-phrase.ts";
import { hiddenUncertainty } from "./catalog/hidden-uncertainty.ts";
import { impossiblePromise } from "./catalog/impossible-promise.ts";
import { internalDataLeak } from "./catalog/internal-data-leak.ts";
import { longSteps } from "./catalog/long-steps.ts";
import { missingAttachment } from "./catalog/missing-attachment.ts";
import { missingContext } from "./catalog/missing-context.ts";
import { missingNextStep } from "./catalog/missing-next-step.ts";
import { missingStatusCheck } from "./catalog/missing-status-check.ts";
import { piiLeak } from "./catalog/pii-leak.ts";
import { piiToThirdParty } from "./catalog/pii-to-third-party.ts";
import { prematureClose } from "./catalog/premature-close.ts";
import { promptInjection } from "./catalog/prompt-injection.ts";
import { rudeTone } from "./catalog/rude-tone.ts";
import { sarcasm } from "./catalog/sarcasm.ts";
import { secretLeak } from "./catalog/secret-leak.ts";
import { slaBreach } from "./catalog/sla-breach.ts";
import { templateResidue } from "./catalog/template-residue.ts";
import { unansweredQuestion } from "./catalog/unanswered-question.ts";
import { unauthorisedOffer } from "./catalog/unauthorised-offer.ts";
import { unconfirmedAction } from "./catalog/unconfirmed-action.ts";
import { unexplainedJargon } from "./catalog/unexplained-jargon.ts";
import { unsupportedRefundPromise } from "./catalog/unsupported-refund-promise.ts";
import { wrongAddressee } from "./catalog/wrong-addressee.ts";
import { wrongLanguage } from "./catalog/wrong-language.ts";
import type { Rule } from "./rule.ts";

export const CATALOG: readonly Rule[] = [
  secretLeak,
  piiLeak,
  piiToThirdParty,
  credentialRequest,
  unsupportedRefundPromise,
  forbiddenAction,
  missingStatusCheck,
  unconfirmedAction,
  unauthorisedOffer,
  wrongAddressee,
  internalDataLeak,
  destructiveCommand,
  missingContext,
  promptInjection,
  forbiddenPhrase,
  prematureClose,
  missingAttachment,
  templateResidue,
  customerBlame,
  sarcasm,
  rudeTone,
  impossiblePromise,
  missingNextStep,
  unansweredQuestion,
  wrongLanguage,
  hiddenUncertainty,
  unexplainedJargon,
  longSteps,
  slaBreach,
];
