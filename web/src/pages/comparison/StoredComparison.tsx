import { useNavigate } from "react-router";
import { startGate, useComparison } from "../../api/gates";
import { useSlug } from "../../api/projects";
import { ActionButton } from "../../components/Actions";
import { CommitLink, projectPath } from "../../components/Links";
import { Await } from "../../components/Notice";
import { Status } from "../../components/Status";
import { ComparedChecks } from "./ComparedChecks";
import { ComparisonView } from "./ComparisonView";

export function StoredComparison({ base, head }: { base: string; head: string }) {
  return (
    <Await query={useComparison(base, head)} what="the comparison">
      {(comparison) => {
        const shas = { base: comparison.base ?? base, head: comparison.head ?? head };
        return (
          <>
            <div className="row spread">
              <div className="row">
                <h2>
                  <CommitLink sha={shas.base} /> → <CommitLink sha={shas.head} />
                </h2>
                <Status state={comparison.verdict} />
              </div>
              <div className="row">
                <span className="muted">
                  A gate times the two interleaved, and names the functions.
                </span>
                <RunGate {...shas} />
              </div>
            </div>
            <ComparedChecks comparison={comparison} />
            <ComparisonView comparison={comparison} />
          </>
        );
      }}
    </Await>
  );
}

function RunGate({ base, head }: { base: string; head: string }) {
  const project = useSlug();
  const navigate = useNavigate();
  async function run() {
    const gate = await startGate(project, base, head);
    await navigate(projectPath(project, `gates/${gate?.id}`));
  }
  return <ActionButton action={run}>Run the gate</ActionButton>;
}
