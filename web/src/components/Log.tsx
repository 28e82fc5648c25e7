import { useLayoutEffect, useRef } from "react";

interface Props {
  label: string;
  text: string;
  /** Keeps the end in view as text arrives, until the reader scrolls away from it. */
  follow?: boolean;
}

export function Log({ label, text, follow = false }: Props) {
  const box = useRef<HTMLPreElement>(null);
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (follow && atEnd.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [follow, text]);
  return (
    <pre
      ref={box}
      className="log"
      role="group"
      aria-label={label}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        atEnd.current = scrollHeight - scrollTop - clientHeight < 8;
      }}
    >
      {text}
    </pre>
  );
}
