import { useParams } from "react-router";
import { isBisecting, useAlert } from "../../api/alerts";
import { Ago } from "../../components/Ago";
import { CommitLink } from "../../components/Links";
import { Await } from "../../components/Notice";
import { PageHeader } from "../../components/PageHeader";
import { Panel } from "../../components/Panel";
import { CaseTable } from "../comparison/CaseTable";
import { bySignificance } from "../comparison/significance";
import { AlertDecision } from "./AlertDecision";
import { Bisections } from "./Bisections";

export function AlertPage() {
  return (
    <Await query={useAlert(Number(useParams().id))} what="the alert">
      {(alert) => (
        <>
          <PageHeader
            title={`Alert ${alert.id}: ${isBisecting(alert) ? "finding the commit" : alert.commit.subject}`}
            detail={
              <>
                {isBisecting(alert) && "at or before"}
                <CommitLink sha={alert.commit.sha} /> <Ago time={alert.created_at} />
              </>
            }
          />
          <AlertDecision alert={alert} />
          <Panel title="What got worse">
            <CaseTable cases={alert.steps.map(({ finding }) => finding).sort(bySignificance)} />
          </Panel>
          <Bisections steps={alert.steps} />
        </>
      )}
    </Await>
  );
}
