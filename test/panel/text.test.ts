import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixFor } from "../../integrations/panel/core/fixes.ts";
import { wordsIn } from "../../integrations/panel/view/words.ts";

test.for(["view", "extension/options"])(
  "the strings of %s have the same keys and slots in both languages",
  (folder) => {
    const [english, russian] = ["en", "ru"].map((language) =>
      Object.entries(JSON.parse(readFileSync(`integrations/panel/${folder}/strings.${language}.json`, "utf8"))).map(
        ([key, text]) => [key, text.match(/\{\w+\}/g)?.sort()],
      ),
    );
    expect(russian).toEqual(english);
  },
);

test("a message from a later gateway is shown as the gateway wrote it", () => {
  const { reword, reason } = wordsIn("ru");
  expect(reword({ key: "later.message" }, "As written.")).toBe("As written.");
  expect(reason({ reason: "As written.", wording: [{ key: "route.overdue" }, { key: "route.later" }] })).toBe(
    "As written.",
  );
});

test.for([
  ["One. Two BAD words. Three.", "One. Three."],
  ["BAD first. Two.", "Two."],
  ["One. Then BAD.", "One."],
  ["One. Then BAD.\nRegards", "One.\nRegards"],
  ["Hello,\n\nAll BAD.\n\nRegards", "Hello,\n\nRegards"],
  ["😀 Раз. Тут BAD слово. Три.", "😀 Раз. Три."],
])("removing a sentence from %j leaves %j", ([text, rest]) => {
  const start = text.indexOf("BAD");
  expect(fixFor({ span: [start, start + 3] }, text).text).toBe(rest);
});
