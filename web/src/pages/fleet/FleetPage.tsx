import { FINISHED, useJobs, WAITING, type Job } from "../../api/jobs";
import { Await, Empty } from "../../components/Notice";
import { PageHeader } from "../../components/PageHeader";
import { Panel } from "../../components/Panel";
import { JobTable } from "./JobTable";
import { RunnersPanel } from "./RunnersPanel";
import { TestbedsPanel } from "./TestbedsPanel";

const MAX_JOBS = 200;

export function FleetPage() {
  return (
    <>
      <PageHeader title="Fleet" detail="Runners, their testbeds, and the work on them" />
      <div className="columns">
        <RunnersPanel />
        <TestbedsPanel />
      </div>
      <Jobs title="Running" states={["running"]} hint="Runners take queued jobs by themselves." />
      <Jobs
        title="Queue"
        states={WAITING}
        hint="Push a commit, or measure an older one from its page."
      />
      <Jobs title="Finished" states={FINISHED} hint="Jobs move here as runners deliver them." />
    </>
  );
}

function Jobs({ title, states, hint }: { title: string; states: Job["state"][]; hint: string }) {
  const jobs = useJobs(states, MAX_JOBS);
  const cut = jobs.data?.next && <span className="muted">the newest {MAX_JOBS}</span>;
  return (
    <Panel title={title} actions={cut}>
      <Await query={jobs} what="jobs">
        {({ items }) =>
          items.length ? (
            <JobTable label={`${title} jobs`} jobs={items.toSorted(inTurn)} />
          ) : (
            <Empty title="No jobs">{hint}</Empty>
          )
        }
      </Await>
    </Panel>
  );
}

/** Finished jobs by their end; waiting ones by what needs a person, then by priority. */
function inTurn(a: Job, b: Job): number {
  if (a.finished_at && b.finished_at) return Date.parse(b.finished_at) - Date.parse(a.finished_at);
  return WAITING.indexOf(a.state) - WAITING.indexOf(b.state) || b.priority - a.priority;
}
