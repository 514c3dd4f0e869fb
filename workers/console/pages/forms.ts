import type { FastifyInstance, FastifyRequest } from "fastify";
import type { UploadedFile } from "../../../shared/domain/ports/uploads.ts";
import { Refusal } from "../../../shared/domain/refusal.ts";

/** A query or a form. Empty fields are left out. */
export type Form = Record<string, string | undefined>;

export interface Posted {
  form: Form;
  files: UploadedFile[];
}

export const countIn = (field = ""): number | undefined => (/^\d+$/.test(field) ? Number(field) : undefined);

/** The filled lines of a text box. */
export const linesIn = (field = ""): string[] =>
  field
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter(Boolean);

export const formOf = (fields: Iterable<[string, unknown]>): Form =>
  Object.fromEntries(
    [...fields].filter((pair): pair is [string, string] => typeof pair[1] === "string" && pair[1] !== ""),
  );

async function postedIn({ headers }: FastifyRequest, bytes: Buffer): Promise<Posted> {
  const data = await new Response(new Uint8Array(bytes), { headers: { "content-type": headers["content-type"] ?? "" } })
    .formData()
    .catch(() => {
      throw new Refusal(400, "broken_upload", "The upload was cut off or damaged on its way. Send it again.");
    });
  const files = [...data.values()].filter((value) => typeof value !== "string" && value.name !== "") as File[];
  return {
    form: formOf(data),
    files: await Promise.all(
      files.map(async (file) => ({
        name: file.name.normalize().slice(0, 200),
        bytes: new Uint8Array(await file.arrayBuffer()),
      })),
    ),
  };
}

/** Makes every body of these routes a `Posted`. */
export function readForms(server: FastifyInstance): void {
  server.removeAllContentTypeParsers();
  server.addContentTypeParser("multipart/form-data", { parseAs: "buffer" }, postedIn);
  server.addContentTypeParser(
    "*",
    { parseAs: "string" },
    async (_: FastifyRequest, text: string): Promise<Posted> => ({
      form: formOf(new URLSearchParams(text)),
      files: [],
    }),
  );
}
