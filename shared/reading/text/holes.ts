import { messageOf, READER_LANGUAGES, textOf } from "../../messages/catalog.ts";
import { withWords } from "../languages/packs.ts";
import { toPlain } from "./plain.ts";

const MARKS = READER_LANGUAGES.map((language) => textOf(messageOf("revision.removed"), language));
const NAME_IS_GONE = withWords(/^\s*<holes.needs_a_name> *(?:[,!:]|$)/imu);

const holesIn = (text: string): number =>
  MARKS.reduce((sum, mark) => sum + text.split(mark).length - 1, Number(NAME_IS_GONE.test(toPlain(text).text)));

/** True when a cut has left a gap that the draft did not have: the mark "[removed]", or "Dear," with no name. */
export const hasHole = (text: string, draft = ""): boolean => holesIn(text) > holesIn(draft);
