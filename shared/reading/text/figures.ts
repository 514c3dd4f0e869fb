import { blanked } from "../../basics/span.ts";
import { withWords } from "../languages/packs.ts";
import { languageOf } from "./language.ts";
import { type Literal, literalsIn } from "./literals.ts";
import { type Quantity, quantitiesIn } from "./quantities.ts";
import type { Sentence } from "./sentence.ts";

/** "One" and "two" are mostly figures of speech, and a small number in brackets is a citation. */
function isFigure({ unit, isSpelled, isGuess, value, span }: Quantity, sentence: Sentence): boolean {
  const { text } = sentence;
  if (isGuess) return false;
  if (unit !== "") return true;
  // English "ten" is a Spanish verb.
  if (isSpelled && languageOf([sentence], 3) === "other") return false;
  return (
    !(isSpelled && value <= 4) &&
    !(
      value <= 20 &&
      withWords(/(?:<figures.numbered_thing>|[[(])[ \d,]*(?:and |& )?$/i).test(
        text.slice(Math.max(0, span[0] - 20), span[0]),
      )
    )
  );
}

/** What a sentence of a draft states exactly, and so can be checked exactly. The digits of a link or an id are no number. */
export function figuresIn(sentence: Sentence): { quantities: Quantity[]; literals: Literal[] } {
  const literals = literalsIn(sentence);
  const bare = blanked(
    sentence.text,
    literals.map(({ span }) => span),
  );
  return { quantities: quantitiesIn(bare).filter((quantity) => isFigure(quantity, sentence)), literals };
}
