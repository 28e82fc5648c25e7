import { useTestbeds, type Testbed } from "../../api/fleet";
import { Ago } from "../../components/Ago";
import { Facts } from "../../components/Facts";
import { Await, Empty } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { formatCount } from "../../lib/format";

export function TestbedsPanel() {
  return (
    <Panel title="Testbeds">
      <Await query={useTestbeds()} what="testbeds">
        {(testbeds) =>
          testbeds.length === 0 ? (
            <Empty title="No testbeds">
              Each runner brings one for every target that it can run.
            </Empty>
          ) : (
            <div className="divided">
              {testbeds.map((testbed) => (
                <Fingerprints key={testbed.id} testbed={testbed} />
              ))}
            </div>
          )
        }
      </Await>
    </Panel>
  );
}

function Fingerprints({ testbed: { name, target, isa, fingerprints } }: { testbed: Testbed }) {
  const entries = fingerprints.map(({ id, digest, fields, first_seen_at }, index) => {
    const before = fingerprints[index - 1]?.fields;
    const facts = Object.entries(fields).map(([field, value]) => {
      const changed = before && before[field] !== value;
      return [
        field,
        changed ? <strong>{`${value} (was ${before[field] ?? "unset"})`}</strong> : value,
      ];
    });
    return (
      <div key={id} className="padded">
        <p>
          <span className="mono">{digest}</span> first seen <Ago time={first_seen_at} />
        </p>
        <Facts facts={Object.fromEntries(facts)} />
      </div>
    );
  });
  return (
    <details className="padded">
      <summary>
        {name}{" "}
        <span className="muted">
          · {isa || target} · {formatCount(fingerprints.length, "fingerprint")}
        </span>
      </summary>
      {entries.length ? entries.reverse() : <p className="muted">No runner has measured here.</p>}
    </details>
  );
}
