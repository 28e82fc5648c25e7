import { useParams } from "react-router";
import { useAlerts, type Alert } from "../../api/alerts";
import { useFailedChecks } from "../../api/checks";
import { useCommit, useCommits, type Commit } from "../../api/commits";
import { useGates } from "../../api/gates";
import { measureCommit } from "../../api/jobs";
import { useSlug } from "../../api/projects";
import { ActionButton } from "../../components/Actions";
import { Ago } from "../../components/Ago";
import { PageLink } from "../../components/Links";
import { Await, Empty } from "../../components/Notice";
import { PageHeader } from "../../components/PageHeader";
import { Panel } from "../../components/Panel";
import { Status } from "../../components/Status";
import { shortSha } from "../../lib/format";
import { AlertDecision } from "../alerts/AlertDecision";
import { CheckList } from "../checks/CheckList";
import { StoredComparison } from "../comparison/StoredComparison";
import { GateStatus } from "../gates/GateStatus";
import { hasFigures } from "./measured";

const LOOK_BACK = 20;

export function CommitPage() {
  const { revision = "HEAD" } = useParams();
  const alerts = useAlerts({ commit: revision });
  return (
    <Await query={useCommit(revision)} what="the commit">
      {(commit) => (
        <>
          <Header commit={commit} />
          <Await query={alerts} what="alerts">
            {({ items: [alert] }) => (
              <>
                {alert && <AlertDecision alert={alert} />}
                <Changes commit={commit} alert={alert} />
              </>
            )}
          </Await>
        </>
      )}
    </Await>
  );
}

function Header({ commit }: { commit: Commit }) {
  const project = useSlug();
  const { sha, runs } = commit;
  const gates = useGates({ commit: sha, limit: 3 }).data?.items ?? [];
  const measurable = !commit.imported && commit.position !== null && runs.length === 0;
  const detail = (
    <>
      <span className="mono">{sha.slice(0, 12)}</span>
      <span>{commit.imported ? "imported" : commit.author}</span>
      <Ago time={commit.committed_at} />
      {commit.position === null && <span>not on the followed branch</span>}
    </>
  );
  return (
    <>
      <PageHeader title={commit.subject || shortSha(sha)} detail={detail}>
        {measurable && (
          <ActionButton action={() => measureCommit(project, sha)}>
            Measure this commit
          </ActionButton>
        )}
        {runs.length > 0 && (
          <PageLink className="button" to={`checks?commit=${sha}`}>
            All checks
          </PageLink>
        )}
      </PageHeader>
      {runs.length + gates.length > 0 && (
        <div className="row">
          {runs.map(({ job, testbed, state, failed_checks }) => (
            <PageLink key={job} to={`jobs/${job}`}>
              <Status state={failed_checks ? "failed" : state}>
                {testbed}: {failed_checks ? "checks failed" : state}
              </Status>
            </PageLink>
          ))}
          {gates.map((gate) => (
            <PageLink key={gate.id} to={`gates/${gate.id}`}>
              Gate {gate.id} <GateStatus gate={gate} />
            </PageLink>
          ))}
        </div>
      )}
    </>
  );
}

/** Against the alert's good side if it has one, or else the measured commit before it. */
function Changes({ commit, alert }: { commit: Commit; alert?: Alert }) {
  const step = alert?.steps.find(({ bad }) => bad.sha === commit.sha);
  if (step) return <Since base={step.good.sha} commit={commit} />;
  if (commit.position === null) return <Since base={commit.parent} commit={commit} />;
  return hasFigures(commit) ? <SinceMeasured commit={commit} /> : <Alone commit={commit} />;
}

function SinceMeasured({ commit }: { commit: Commit }) {
  return (
    <Await query={useCommits(LOOK_BACK, String(commit.position))} what="earlier commits">
      {({ items }) => <Since base={items.find(hasFigures)?.sha} commit={commit} />}
    </Await>
  );
}

function Since({ base, commit }: { base?: string | null; commit: Commit }) {
  if (!base) return <Alone commit={commit} />;
  return (
    <>
      {base !== commit.parent && !commit.imported && (
        <p className="panel padded toned tone-doubt">
          Other commits lie between the two below, and a change may come from any of them.
        </p>
      )}
      <StoredComparison base={base} head={commit.sha} />
    </>
  );
}

function Alone({ commit }: { commit: Commit }) {
  const failed = useFailedChecks(commit.sha).data?.items ?? [];
  return (
    <>
      {failed.length > 0 && (
        <Panel title="Checks that do not pass">
          <CheckList checks={failed} />
        </Panel>
      )}
      <div className="panel">
        {hasFigures(commit) ? (
          <Empty title="Nothing to compare it with">
            None of the {LOOK_BACK} commits before it has figures.{" "}
            <PageLink to={`compare?head=${commit.sha}`}>Choose a base</PageLink>, or see the figures
            under <PageLink to="methods">Methods</PageLink>.
          </Empty>
        ) : (
          <Empty title="Not measured yet">
            {commit.runs.length
              ? "Its jobs, above, have their progress and logs."
              : "Measure it with the button above."}
          </Empty>
        )}
      </div>
    </>
  );
}
