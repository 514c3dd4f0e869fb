import { z } from "zod";

export const Fault = z.object({
  code: z.string(),
  path: z.string().describe("A JSON Pointer into the output."),
  message: z.string(),
});
export type Fault = z.infer<typeof Fault>;

export const pointerTo = (path: readonly PropertyKey[]): string =>
  path.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

export const pathOf = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
