import createFetchClient from "openapi-fetch";
import createQueryClient from "openapi-react-query";
import { stored } from "../lib/stored";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** How often to ask again: for work under way, and for answers that are large or slow to change. */
export const LIVE = { refetchInterval: 3_000 };
export const SLOW = { refetchInterval: 30_000 };

export const token = stored("ringbench.token");

export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

export const http = createFetchClient<paths>();

http.use({
  onRequest({ request }) {
    const secret = token.get();
    if (secret && !request.headers.has("Authorization")) {
      request.headers.set("Authorization", `Bearer ${secret}`);
    }
  },
  async onResponse({ response }) {
    if (response.ok) return;
    const problem = (await response.json().catch(() => null)) as Schemas["Problem"] | null;
    throw new ApiError(response.status, problem?.detail ?? response.statusText);
  },
});

export const api = createQueryClient(http);

/** A query for a list that fits one page, as a query for its items. */
export function itemsOf<Item>(query: { data: { items: Item[] } | undefined; error: unknown }) {
  return { data: query.data?.items, error: query.error };
}
