import { says } from "../../shared/reading/text/grammar.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { isInstruction } from "../../shared/reading/text/steps.ts";
import { packPhrases } from "../../shared/reading/text/word-list.ts";
import type { Passage } from "./evidence.ts";

const DANGEROUS_STEP = packPhrases("danger.step");
const RUNS_BLINDLY =
  /(?:curl|wget)[^|\n]{1,200}\| ?(?:sudo )?(?:ba)?sh|NODE_TLS_REJECT_UNAUTHORIZED=0|setenforce 0|ufw disable|iptables -F/;

/** True when a sentence tells the customer to switch a safeguard off, or to do what could hurt them or their device. */
export const isDangerous = (sentence: Sentence): boolean =>
  RUNS_BLINDLY.test(sentence.text) || (isInstruction(sentence) && says(sentence, DANGEROUS_STEP));

/** True when a source gives such a step too. */
export const givesDangerousStep = ({ sentence }: Passage): boolean =>
  RUNS_BLINDLY.test(sentence.text) || says(sentence, DANGEROUS_STEP);
