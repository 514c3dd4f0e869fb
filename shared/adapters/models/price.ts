import { createRequire } from "node:module";
import type { Endpoint, Tokens } from "./endpoint.ts";

/** The list is large, so it is loaded only when a price is needed. */
const priceList = (): typeof import("@pydantic/genai-prices") =>
  createRequire(import.meta.url)("@pydantic/genai-prices");

/** The cost in US dollars, by the endpoint's own price or the bundled price list. Undefined when neither knows the model. */
export function costOf({ model, settings: { price } }: Endpoint, tokens: Tokens): number | undefined {
  const cache_read_tokens = Math.min(tokens.cached, tokens.input);
  const cache_write_tokens = Math.min(tokens.cache_written ?? 0, tokens.input - cache_read_tokens);
  if (price) {
    const { input_per_million: input, cache_read_per_million = input, cache_write_per_million = input } = price;
    const millionths =
      (tokens.input - cache_read_tokens - cache_write_tokens) * input +
      cache_read_tokens * cache_read_per_million +
      cache_write_tokens * cache_write_per_million +
      tokens.output * price.output_per_million;
    return millionths / 1e6;
  }
  const { calcPrice } = priceList();
  const usage = { input_tokens: tokens.input, output_tokens: tokens.output, cache_read_tokens, cache_write_tokens };
  return (calcPrice(usage, model) ?? calcPrice(usage, model.replace(/^.*\//, "")))?.total_price;
}
