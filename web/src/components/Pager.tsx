import { useUrlParam } from "../lib/urlState";

export function useCursor(): string | undefined {
  return useUrlParam("before")[0] || undefined;
}

export function Pager({ next }: { next: string | null }) {
  const [cursor, setCursor] = useUrlParam("before");
  if (!cursor && !next) return null;
  return (
    <div className="row padded footer">
      <button disabled={!cursor} onClick={() => setCursor("")}>
        Newest
      </button>
      <button disabled={!next} onClick={() => setCursor(next ?? "")}>
        Older
      </button>
    </div>
  );
}
