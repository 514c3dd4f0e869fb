import type { User } from "../review.ts";

export interface Account extends User {
  format: 1;
  /** scrypt, with its settings and salt. */
  password_hash: string;
}

export interface Users {
  get(name: string): Promise<Account | undefined>;
  list(): Promise<User[]>;
  put(account: Account): Promise<void>;
  /** Adds the account only while there is no other. */
  putFirst(account: Account): Promise<boolean>;
  remove(name: string): Promise<boolean>;
  openSession(token: string, account: Account, ttl_ms: number): Promise<void>;
  /** A session ends when its user is removed or gets a new password. */
  userOf(token: string): Promise<User | undefined>;
  closeSession(token: string): Promise<void>;
}
