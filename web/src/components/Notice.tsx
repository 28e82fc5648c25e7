import type { ReactNode } from "react";
import { ApiError } from "../api/client";
import { SignInLink } from "./Links";

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="notice">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Loading({ what }: { what: string }) {
  return (
    <div className="notice" role="status" data-loading>
      Loading {what}…
    </div>
  );
}

export function ErrorNotice({ error }: { error: Error }) {
  return (
    <div className="notice tone-bad" role="alert">
      <strong>{error.message}</strong>
      <p>
        <NextStep error={error} />
      </p>
    </div>
  );
}

/** For an error beside the button or form that caused it. */
export function InlineError({ error }: { error: Error | null }) {
  if (!error) return null;
  const lacksRights = error instanceof ApiError && [401, 403].includes(error.status);
  return (
    <p className="inline-error toned tone-bad" role="alert">
      {error.message} {lacksRights && <SignInLink />}
    </p>
  );
}

function NextStep({ error }: { error: Error }) {
  if (!(error instanceof ApiError)) {
    return "The server did not answer. Check that it runs, then reload if this stays.";
  }
  if (error.status >= 500 || error.status === 429) {
    return "This page tries again by itself. If it stays, see the server's log.";
  }
  return (
    <>
      Check the address, or <SignInLink>sign in</SignInLink> with a token that has access.
    </>
  );
}

interface AwaitProps<Data> {
  query: { data: Data | undefined; error: unknown };
  what: string;
  children: (data: Data) => ReactNode;
}

/** Shows a query's data once it has some, and until then that it loads or why it failed. */
export function Await<Data>({ query, what, children }: AwaitProps<Data>) {
  if (query.data !== undefined) return children(query.data);
  return query.error instanceof Error ? (
    <ErrorNotice error={query.error} />
  ) : (
    <Loading what={what} />
  );
}
