import type { ReactNode } from "react";

interface Props {
  title: string;
  detail?: ReactNode;
  children?: ReactNode;
}

export function PageHeader({ title, detail, children }: Props) {
  return (
    <div className="row spread">
      <title>{`${title} · Ringbench`}</title>
      <div>
        <h1>{title}</h1>
        {detail && <div className="row muted">{detail}</div>}
      </div>
      {children && <div className="row">{children}</div>}
    </div>
  );
}
