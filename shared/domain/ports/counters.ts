/** Numbers that expire. In the fleet they live in Redis, so that every replica sees the same. */
export interface Counters {
  /** Zero for one that is absent. */
  get(keys: string[]): Promise<number[]>;
  add(key: string, amount: number, ttl_ms: number): Promise<number>;
  set(key: string, value: number, ttl_ms: number): Promise<void>;
}
