import { useQueryClient } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";

/** Figures stay on screen when a refresh fails, so the page must say that they may be old. */
export function StaleWarning() {
  const cache = useQueryClient().getQueryCache();
  const cause = useSyncExternalStore(
    (listener) => cache.subscribe(() => queueMicrotask(listener)),
    () =>
      cache.findAll({ type: "active" }).find(({ state }) => state.error && state.data !== undefined)
        ?.state.error?.message,
  );
  if (!cause) return null;
  return (
    <p className="panel padded toned tone-doubt" role="alert">
      This page may be out of date: {cause}. Check that the server runs; the page keeps trying.
    </p>
  );
}
