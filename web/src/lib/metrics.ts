/** What the dashboard knows about metrics and operations, which are open sets. */

const SPEED_UNITS = ["cycles", "ticks", "instructions", "ns"];

export const USUAL_SCHEMES = ["sntrup761", "ntruhps2048677", "saber"];
export const USUAL_OPERATIONS = ["mul", "mul-small", "encaps", "decaps", "keypair"];
export const USUAL_METRICS = ["cycles", "model-cycles", "instructions", "ticks"];

/** Whether a smaller figure is known to mean faster code. */
export function isSpeed({ unit }: { unit: string }): boolean {
  return SPEED_UNITS.includes(unit);
}

export function metricLabel({ metric, unit }: { metric: string; unit: string }): string {
  return metric.endsWith(unit) ? metric : `${metric} (${unit})`;
}

/** The wanted option if it exists, or else the first of the usual ones that does, or any. */
export function choose(options: string[], wanted?: string | null, usual: string[] = []): string {
  return [wanted, ...usual].find((name) => name && options.includes(name)) ?? options[0] ?? "";
}
