import qs from "qs";
import { parseJson } from "../../shared/basics/json.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import { LIMITS } from "../../shared/domain/limits.ts";

const MOST_FORM_FIELDS = 10_000;

function textOf(bytes: Uint8Array, contentType: string): string {
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(contentType)?.[1] ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(
      "invalid_request",
      "The body is not UTF-8. Send it as UTF-8, uncompressed, or name its charset in Content-Type.",
    );
  }
}

function readForm(text: string): unknown {
  // n8n labels JSON that was stringified twice as a form, and so does curl -d.
  if (/^\s*(?:[{["]|%7B|%22)/i.test(text)) {
    throw new InputError(
      "invalid_request",
      "The body is JSON, and its Content-Type is application/x-www-form-urlencoded. Send it as application/json, and stringify it only once.",
    );
  }
  try {
    return qs.parse(text, {
      depth: LIMITS.nesting,
      strictDepth: true,
      arrayLimit: MOST_FORM_FIELDS,
      parameterLimit: MOST_FORM_FIELDS,
      throwOnLimitExceeded: true,
    });
  } catch {
    throw new InputError(
      "too_large",
      `The form has over ${MOST_FORM_FIELDS} fields or ${LIMITS.nesting} levels. Send JSON.`,
    );
  }
}

/** A form is read as one, and any other body as JSON. */
export function readBody(bytes: Uint8Array, contentType = ""): unknown {
  if (/^multipart\//i.test(contentType))
    throw new InputError("invalid_request", "Content-Type is multipart. Send the request as application/json.");
  const text = textOf(bytes, contentType);
  if (/^application\/x-www-form-urlencoded/i.test(contentType)) return readForm(text);
  if (!text.trim()) return {};
  const body = parseJson(text);
  if (body === undefined)
    throw new InputError(
      "invalid_json",
      "The body is not valid JSON. A draft with quotes or line breaks must be escaped: in n8n, use fields, or JSON.stringify().",
    );
  return body;
}
