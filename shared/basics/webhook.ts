import { Webhook } from "standardwebhooks";

const BASE64 = /^(?:whsec_)?(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

/** A secret in the standard's form, base64 with or without whsec_, is decoded. Any other text is the key as it is. */
export const webhookFor = (secret: string): Webhook =>
  BASE64.test(secret) ? new Webhook(secret) : new Webhook(new TextEncoder().encode(secret), { format: "raw" });
