import type { ReactNode } from "react";
import { Link, useLocation, type LinkProps } from "react-router";
import { useSlug } from "../api/projects";
import { shortSha } from "../lib/format";

export function projectPath(project: string, page = ""): string {
  return `/p/${encodeURIComponent(project)}${page && "/"}${page}`;
}

/** A link to a page of the current project. */
export function PageLink({ to, ...link }: LinkProps & { to: string }) {
  return <Link to={projectPath(useSlug(), to)} {...link} />;
}

export function CommitLink({ sha }: { sha: string }) {
  return (
    <PageLink to={`commits/${sha}`} className="mono nowrap">
      {shortSha(sha)}
    </PageLink>
  );
}

export function SignInLink({ children = "Sign in" }: { children?: ReactNode }) {
  const { pathname, search, state } = useLocation();
  const from = pathname === "/sign-in" ? state : pathname + search;
  return (
    <Link to="/sign-in" state={from}>
      {children}
    </Link>
  );
}
