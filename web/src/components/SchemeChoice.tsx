import type { ReactNode } from "react";
import { useSchemes } from "../api/results";
import { distinct } from "../lib/collections";
import { choose, USUAL_SCHEMES } from "../lib/metrics";
import { useUrlParam } from "../lib/urlState";
import { Select } from "./Controls";
import { PageLink } from "./Links";
import { Await, Empty } from "./Notice";

interface Props {
  /** Shown when the address names no scheme. */
  preferred?: string;
  children: (scheme: string, select: ReactNode) => ReactNode;
}

/** Settles which scheme a view shows, and gives it the control that changes it. */
export function SchemeChoice({ preferred, children }: Props) {
  const [wanted, setWanted] = useUrlParam("scheme");
  return (
    <Await query={useSchemes()} what="schemes">
      {(names) => {
        if (names.length === 0) return <NoFigures />;
        const schemes = distinct(names);
        const scheme = choose(schemes, wanted || preferred, USUAL_SCHEMES);
        return children(
          scheme,
          <Select label="Scheme" value={scheme} options={schemes} onChange={setWanted} />,
        );
      }}
    </Await>
  );
}

export function NoFigures() {
  return (
    <Empty title="No figures yet">
      They appear here as a runner delivers them: <PageLink to="fleet">watch the queue</PageLink>.
      To bring your own, run <code>ringbench import FILE</code>.
    </Empty>
  );
}
