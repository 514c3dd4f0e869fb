/** The part of the Zendesk Apps framework's client that the app uses. */
export interface ZendeskClient {
  on(event: string, handler: () => unknown): void;
  /** A path that fails is left out, and named in `errors`. */
  get<T>(paths: (keyof T & string)[]): Promise<Partial<T>>;
  set(path: string, value: string): Promise<unknown>;
  invoke(action: string, ...values: unknown[]): Promise<unknown>;
  request(options: Record<string, unknown>): Promise<unknown>;
  metadata(): Promise<{ settings: { host: string; when_unreachable?: string | null } }>;
  context(): Promise<{ ticketId?: number; instanceGuid: string }>;
}

declare const ZAFClient: { init(): ZendeskClient };

export const connect = (): ZendeskClient => ZAFClient.init();
