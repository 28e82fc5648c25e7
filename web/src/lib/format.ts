const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const fine = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 });

export function formatNumber(value: number): string {
  return (Math.abs(value) >= 1000 ? whole : fine).format(value);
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
  return `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;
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
