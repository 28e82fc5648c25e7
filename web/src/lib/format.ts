const SIGNIFICANT_DIGITS = 4;

/** Without Intl, whose first use takes longer than drawing most views. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  const rounded = size >= 1000 ? Math.round(size) : Number(size.toPrecision(SIGNIFICANT_DIGITS));
  const digits = String(rounded);
  return (
    (value < 0 ? "-" : "") + (rounded < 1000 ? digits : digits.replace(/\B(?=(\d{3})+$)/g, ","))
  );
}

export function formatSigned(value: number): string {
  return sign(value) + formatNumber(Math.abs(value));
}

/** A ratio as a signed percentage. One that is not exactly 1 never rounds to zero. */
export function formatChange(ratio: number): string {
  const percent = Math.abs(ratio - 1) * 100;
  if (percent === 0) return "0%";
  if (percent < 0.005) return `${sign(ratio - 1)}<0.01%`;
  return `${sign(ratio - 1)}${percent.toFixed(percent < 1 ? 2 : percent < 100 ? 1 : 0)}%`;
}

export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

const SPANS = [
  ["y", 365 * 86400],
  ["d", 86400],
  ["h", 3600],
  ["min", 60],
] as const;

export function formatDuration(seconds: number): string {
  const [unit, size] = SPANS.find(([, size]) => seconds >= size) ?? ["s", 1];
  return `${Math.max(0, Math.floor(seconds / size))} ${unit}`;
}

export function shortSha(sha: string): string {
  return sha.slice(0, 8);
}

export interface Case {
  scheme: string;
  impl: string;
  operation: string;
}

export function caseName({ scheme, impl, operation }: Case): string {
  return `${scheme}/${impl}/${operation}`;
}

function sign(value: number): string {
  return value > 0 ? "+" : value < 0 ? "−" : "";
}
