import type { ReactNode } from "react";
import { useCommits, useVerdicts, type Commit } from "../../api/commits";
import { Ago } from "../../components/Ago";
import { DataTable, type Column } from "../../components/DataTable";
import { CommitLink, PageLink } from "../../components/Links";
import { Await, Empty } from "../../components/Notice";
import { Status } from "../../components/Status";
import { distinct } from "../../lib/collections";

interface Props {
  limit: number;
  cursor?: string;
  footer?: (next: string | null) => ReactNode;
}

export function CommitTable({ limit, cursor, footer }: Props) {
  const commits = useCommits(limit, cursor);
  const judged = useVerdicts(limit, cursor).data?.items ?? [];
  const verdictOf = (sha: string, name: string) =>
    judged.find(({ commit }) => commit === sha)?.testbeds.find(({ testbed }) => testbed === name)
      ?.verdict;
  const testbeds = distinct([
    ...(commits.data?.items ?? []).flatMap(({ runs }) => runs.map(({ testbed }) => testbed)),
    ...judged.flatMap(({ testbeds }) => testbeds.map(({ testbed }) => testbed)),
  ]);
  const columns: Column<Commit>[] = [
    { heading: "Commit", cell: ({ sha }) => <CommitLink sha={sha} /> },
    {
      heading: "Subject",
      className: "elastic",
      cell: ({ sha, subject, author, imported }) => (
        <PageLink to={`commits/${sha}`} title={`${subject}\n${author}`} tabIndex={-1}>
          {subject || (imported ? "(imported)" : "(no subject)")}
        </PageLink>
      ),
    },
    ...testbeds.map((testbed) => ({
      heading: testbed,
      className: "verdict",
      cell: (commit: Commit) => (
        <Verdict commit={commit} testbed={testbed} verdict={verdictOf(commit.sha, testbed)} />
      ),
    })),
    {
      heading: "When",
      cell: ({ committed_at }) => <Ago time={committed_at} />,
      className: "numeric wide-only",
    },
  ];
  return (
    <Await query={commits} what="commits">
      {({ items, next }) =>
        items.length === 0 ? (
          <Empty title="No commits yet">
            They appear once the repository is fetched. Its address is under{" "}
            <PageLink to="settings">Settings</PageLink>.
          </Empty>
        ) : (
          <>
            <DataTable
              label="Commits"
              columns={columns}
              rows={items}
              rowKey={({ sha }) => sha}
              pageSize={limit}
            />
            {footer?.(next)}
          </>
        )
      }
    </Await>
  );
}

function Verdict({
  commit,
  testbed,
  verdict,
}: {
  commit: Commit;
  testbed: string;
  verdict?: string;
}) {
  const run = commit.runs.find((run) => run.testbed === testbed);
  if (run && run.state !== "done" && verdict !== "regressed") {
    return (
      <PageLink to={`jobs/${run.job}`}>
        <Status state={run.state}>
          {run.state === "running" ? `${Math.floor(run.progress * 100)}%` : undefined}
        </Status>
      </PageLink>
    );
  }
  return verdict ? (
    <Status state={verdict} />
  ) : (
    <span className="muted" title="not measured">
      –
    </span>
  );
}
