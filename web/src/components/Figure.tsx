import { formatNumber } from "../lib/format";

/** How each kind of figure is marked, in tables (`mark`) and in charts (`symbol`). */
export const PROVENANCES = {
  measured: { mark: "●", symbol: "circle", meaning: "timed on the processor, with noise" },
  counted: { mark: "■", symbol: "square", meaning: "exact, the same on every run" },
  estimated: { mark: "◇", symbol: "diamond-open", meaning: "from a timing model, not a board" },
  imported: { mark: "△", symbol: "triangle-up-open", meaning: "read from another tool's file" },
  published: { mark: "☆", symbol: "star-open", meaning: "a paper's figure on its own hardware" },
} as const;

export type Provenance = keyof typeof PROVENANCES;

interface Props {
  value: number | null | undefined;
  provenance: Provenance | null | undefined;
  note?: string | null;
}

export function Figure({ value, provenance, note }: Props) {
  if (value == null) return <span className="muted">–</span>;
  if (!provenance) return formatNumber(value);
  return (
    <span
      className={`figure ${provenance}`}
      title={`${provenance}: ${note ?? PROVENANCES[provenance].meaning}`}
    >
      {provenance === "estimated" && "≈"}
      {formatNumber(value)}
      <span className="mark" role="img" aria-label={provenance}>
        {PROVENANCES[provenance].mark}
      </span>
    </span>
  );
}

export function ProvenanceLabel({ provenance }: { provenance: Provenance }) {
  return (
    <span className={`figure ${provenance}`} title={PROVENANCES[provenance].meaning}>
      <span aria-hidden>{PROVENANCES[provenance].mark}</span> {provenance}
    </span>
  );
}

export function ProvenanceKey() {
  return (
    <p className="row muted">
      {(Object.keys(PROVENANCES) as Provenance[]).map((provenance) => (
        <span key={provenance} className="key-entry">
          <ProvenanceLabel provenance={provenance} />: {PROVENANCES[provenance].meaning}
        </span>
      ))}
    </p>
  );
}
