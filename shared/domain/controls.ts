import type { Certificate, Revocation } from "./certificate.ts";
import type { Stop } from "./review.ts";

export interface Standing {
  certificate: Certificate;
  revocation: Revocation | undefined;
}

/** What decides, for the whole fleet and at this moment, whether anything is sent with no person. */
export interface Controls {
  stop: Stop | undefined;
  /** By profile. */
  certificates: Map<string, Standing>;
}
