import { useLocation, useNavigate } from "react-router";
import { signIn } from "../api/access";
import { ActionForm, type FormValues } from "../components/Actions";
import { TextField } from "../components/Controls";
import { PageHeader } from "../components/PageHeader";

export function SignInPage() {
  const navigate = useNavigate();
  const from: unknown = useLocation().state;
  async function submit(field: FormValues) {
    await signIn(field("token"));
    await navigate(typeof from === "string" ? from : "/", { replace: true });
  }
  return (
    <>
      <PageHeader title="Sign in" />
      <div className="panel padded narrow-form">
        <ActionForm label="Sign in" buttons={["Sign in"]} action={submit}>
          <TextField
            label="Token"
            name="token"
            type="password"
            autoComplete="current-password"
            required
          />
          <p className="muted">
            <code>ringbench up</code> prints where it keeps the admin token. An admin makes more
            under Settings. The token stays in this browser until you sign out.
          </p>
        </ActionForm>
      </div>
    </>
  );
}
