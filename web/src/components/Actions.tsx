import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { InlineError } from "./Notice";

interface ButtonProps {
  action: () => Promise<unknown>;
  /** A question to ask first, for what cannot be undone. */
  confirm?: string;
  children: ReactNode;
}

export function ActionButton({ action, confirm, children }: ButtonProps) {
  const { mutate, isPending, error } = useMutation({ mutationFn: action });
  return (
    <>
      <button
        disabled={isPending}
        onClick={() => (!confirm || window.confirm(confirm)) && mutate()}
      >
        {children}
      </button>
      <InlineError error={error} />
    </>
  );
}

/** The trimmed text of a form's field; `action` is the label of the button that was pressed. */
export type FormValues = (name: string) => string;

interface FormProps<Answer> {
  label: string;
  buttons: string[];
  action: (field: FormValues) => Promise<Answer>;
  success?: (answer: Answer) => ReactNode;
  /** Lays the fields and buttons out on one line. */
  inline?: boolean;
  children: ReactNode;
}

export function ActionForm<Answer>(props: FormProps<Answer>) {
  const { label, buttons, action, success, inline, children } = props;
  const mutation = useMutation({ mutationFn: action });
  return (
    <form
      className={inline ? "row inline-form" : "stack tight narrow-form"}
      aria-label={label}
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget, event.nativeEvent.submitter);
        mutation.mutate((name) => String(data.get(name) ?? "").trim());
      }}
    >
      {children}
      <div className="row">
        {buttons.map((button, index) => (
          <button
            key={button}
            name="action"
            value={button}
            className={index === 0 ? "primary" : undefined}
            disabled={mutation.isPending}
          >
            {button}
          </button>
        ))}
      </div>
      <InlineError error={mutation.error} />
      {mutation.isSuccess && success && <div role="status">{success(mutation.data)}</div>}
    </form>
  );
}
