export interface Finding {
  /** `fail` loses or holds up checks. `warn` works, with a risk that may be meant. */
  status: "ok" | "warn" | "fail";
  subject: string;
  /** For all but `ok`, it ends with what to do. */
  detail: string;
}

type Find = (subject: string, detail: string) => Finding;

export const ok: Find = (subject, detail) => ({ status: "ok", subject, detail });
export const warn: Find = (subject, detail) => ({ status: "warn", subject, detail });
export const fail: Find = (subject, detail) => ({ status: "fail", subject, detail });
