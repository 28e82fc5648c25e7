import { closeAlert, type Alert } from "../../api/alerts";
import { useSlug } from "../../api/projects";
import { ActionForm, type FormValues } from "../../components/Actions";
import { Ago } from "../../components/Ago";
import { TextField } from "../../components/Controls";
import { PageLink } from "../../components/Links";
import { Panel } from "../../components/Panel";
import { Status } from "../../components/Status";

export function AlertDecision({ alert }: { alert: Alert }) {
  const project = useSlug();
  const { id, state, who, note } = alert;
  const close = (field: FormValues) =>
    closeAlert(project, id, field("action") === "Accept" ? "accept" : "dismiss", field("note"));
  const title = (
    <>
      <PageLink to={`alerts/${id}`}>Alert {id}</PageLink> <Status state={state} />
    </>
  );
  return (
    <Panel title={title}>
      <div className="padded">
        {state === "open" ? (
          <ActionForm label="Close the alert" buttons={["Accept", "Dismiss"]} action={close} inline>
            <TextField
              label="Note"
              name="note"
              required
              placeholder="Accept an intended slowdown, and its gate passes; dismiss what needs no attention"
            />
          </ActionForm>
        ) : (
          <p>
            {who ? `${who}: ` : ""}
            {note ?? "A later commit won the loss back."} · <Ago time={alert.closed_at} />
          </p>
        )}
      </div>
    </Panel>
  );
}
