import { useParams } from "react-router";
import { acceptChanges, useGate, type Gate } from "../../api/gates";
import { useSlug } from "../../api/projects";
import { ActionForm, type FormValues } from "../../components/Actions";
import { Ago } from "../../components/Ago";
import { TextField } from "../../components/Controls";
import { CommitLink } from "../../components/Links";
import { Await } from "../../components/Notice";
import { PageHeader } from "../../components/PageHeader";
import { Panel } from "../../components/Panel";
import { ComparedChecks } from "../comparison/ComparedChecks";
import { ComparisonView } from "../comparison/ComparisonView";
import { JobTable } from "../fleet/JobTable";
import { GateStatus, tally } from "./GateStatus";

export function GatePage() {
  return (
    <Await query={useGate(Number(useParams().id))} what="the gate">
      {(gate) => (
        <>
          <PageHeader title={`Gate ${gate.id}`} detail={<Sides gate={gate} />} />
          <p className="panel padded" role="status">
            <GateStatus gate={gate} /> {tally(gate)}
          </p>
          {gate.head && (gate.verdict === "regressed" || gate.verdict === "failed") && (
            <Acceptance commit={gate.head} />
          )}
          {gate.comparison && <ComparedChecks comparison={gate.comparison} />}
          {gate.comparison && <ComparisonView comparison={gate.comparison} />}
          {gate.jobs.length > 0 && (
            <Panel title="Jobs">
              <JobTable label="The gate's jobs" jobs={gate.jobs} />
            </Panel>
          )}
        </>
      )}
    </Await>
  );
}

function Sides({ gate: { base, head, ref, trusted, created_at } }: { gate: Gate }) {
  return (
    <>
      {base && head && (
        <span>
          <CommitLink sha={base} /> → <CommitLink sha={head} />
        </span>
      )}
      {ref && <span>{ref}</span>}
      {!trusted && <span>from a fork</span>}
      <Ago time={created_at} />
    </>
  );
}

function Acceptance({ commit }: { commit: string }) {
  const project = useSlug();
  const accept = (field: FormValues) =>
    acceptChanges(project, { commit, cases: field("cases"), why: field("why") });
  return (
    <Panel title="Is it intended?">
      <div className="padded">
        <ActionForm
          label="Accept the changes"
          buttons={["Accept"]}
          action={accept}
          success={() => "Recorded. Other cases or a failed check still hold the gate."}
          inline
        >
          <TextField
            label="Cases"
            name="cases"
            defaultValue="*"
            required
            title="A glob over scheme/impl/operation"
          />
          <TextField label="Why" name="why" required />
        </ActionForm>
      </div>
    </Panel>
  );
}
