import type { Job } from "../../api/jobs";
import { Status } from "../../components/Status";

export function JobState({ job }: { job: Pick<Job, "state" | "progress"> }) {
  if (job.state !== "running") return <Status state={job.state} />;
  return (
    <span className="nowrap">
      <progress aria-label="running" value={job.progress} /> {Math.floor(job.progress * 100)}%
    </span>
  );
}
