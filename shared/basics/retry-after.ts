/** How long a server asks to be left alone. `retry-after-ms` beats Retry-After, which holds seconds or a date. */
export function retryAfterMs(headers: Headers | undefined): number | undefined {
  const [ms, after] = [headers?.get("retry-after-ms"), headers?.get("retry-after")];
  const wait = ms ? Number(ms) : after ? Number(after) * 1000 || Date.parse(after) - Date.now() : Number.NaN;
  return Number.isFinite(wait) ? Math.max(0, wait) : undefined;
}
