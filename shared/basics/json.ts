export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Undefined when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Stops at the limit, so it is safe on any depth and on a cycle. */
export function isDeeperThan(value: unknown, limit: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return limit === 0 || Object.values(value).some((child) => isDeeperThan(child, limit - 1));
}

export interface Leaf {
  /** Keys and array indexes from the root. */
  path: string[];
  value: string | number | boolean | null;
}

export function leavesOf(value: unknown, path: string[] = [], leaves: Leaf[] = []): Leaf[] {
  if (typeof value === "object" && value !== null)
    for (const [key, child] of Object.entries(value)) leavesOf(child, [...path, key], leaves);
  else if (value !== undefined) leaves.push({ path, value: value as Leaf["value"] });
  return leaves;
}

/** A copy with every string and key changed. A number whose digits would change becomes a string. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (typeof value === "number") {
    const changed = change(String(value));
    return changed === String(value) ? value : (changed as T);
  }
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [change(key), mapStrings(child, change)])) as T;
}

/** The value at a path of keys, or undefined. Inherited properties do not count. */
export function valueAt(value: unknown, path: readonly string[]): unknown {
  return path.reduce<unknown>(
    (parent, key) =>
      typeof parent === "object" && parent !== null && Object.hasOwn(parent, key)
        ? (parent as JsonObject)[key]
        : undefined,
    value,
  );
}
