import { useEffect, useState } from "react";
import { formatDuration } from "../lib/format";

const TICK_MS = 10_000;

export function Ago({ time }: { time: string | null | undefined }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  if (!time) return <span className="muted">never</span>;
  const date = new Date(time);
  const seconds = (now - date.getTime()) / 1000;
  return (
    <time className="muted nowrap" dateTime={time} title={date.toString()}>
      {seconds < 60 ? "just now" : `${formatDuration(seconds)} ago`}
    </time>
  );
}
