import type { z } from "zod";
import type { PanelKey } from "./panel-key.ts";
import type { User } from "./review.ts";

/**
 * Who may call a route. A `caller` has an API key, and `panel` also lets in the key of an agent's panel.
 * An `operator` has a key for every profile, or is a lead. A `reviewer`
 * and a `lead` have signed in: a key never stands in for a person.
 */
export type Access = "anyone" | "panel" | "caller" | "operator" | "reviewer" | "lead";

export interface Call<A extends Access, Input> {
  /** The path's parameters. */
  params: { id: string; index?: string };
  /** The body, or for a GET and a DELETE the query. */
  input: Input;
  user: A extends "reviewer" | "lead" ? User : User | undefined;
  /** Throws for a profile that the caller's key may not use. */
  allow(profile: string): void;
  /** Set when the caller has a panel's key. */
  panel?: PanelKey;
  token: string;
  ip: string;
}

/** One route of the HTTP API. The gateway serves it and describes it in the OpenAPI document. */
export interface ApiRoute<
  A extends Access = Access,
  Input extends z.ZodObject = z.ZodObject,
  Answer extends z.ZodType = z.ZodType,
> {
  method: "GET" | "POST" | "PUT" | "DELETE";
  path: string;
  name: string;
  summary: string;
  access: A;
  input?: Input;
  answer: Answer;
  handle(call: Call<A, z.output<Input>>): Promise<z.input<Answer>>;
}

export const apiRoute = <A extends Access, Input extends z.ZodObject, Answer extends z.ZodType>(
  route: ApiRoute<A, Input, Answer>,
): ApiRoute => route as unknown as ApiRoute;

export const takesQuery = (method: ApiRoute["method"]): boolean => method === "GET" || method === "DELETE";
