import { useState, type ComponentProps, type ReactNode } from "react";
import { useAction } from "../api/hooks";
import type { Operation, Request, Result } from "../api/types";
import { Form } from "./controls";
import { Dialog } from "./Dialog";
import { Failure } from "./states";
import { announce } from "./Toasts";

interface Call<O extends Operation> {
  operation: O;
  request: Request<O>;
  /** What to announce afterwards. */
  done?: string;
  onDone?: (result: Result<O>) => void;
}

function useCall<O extends Operation>({ operation, request, done, onDone }: Call<O>, showsError = false) {
  const action = useAction(operation, { showsError });
  const start = (then?: () => void) =>
    action.start(request, (result) => {
      then?.();
      if (done) announce(done);
      onDone?.(result);
    });
  return { ...action, start };
}

type ActProps<O extends Operation> = Call<O> &
  Pick<ComponentProps<"button">, "children" | "className" | "disabled" | "title" | "aria-label"> & {
    /** A question to be answered first. */
    confirm?: string;
  };

/** A button that calls one operation. It is not there for a key that may not. */
export function Act<O extends Operation>({
  operation,
  request,
  done,
  onDone,
  confirm,
  disabled,
  ...rest
}: ActProps<O>) {
  const { isAllowed, isPending, start } = useCall({ operation, request, done, onDone });
  if (!isAllowed) return null;
  const onClick = () => (!confirm || window.confirm(confirm)) && start();
  return <button type="button" disabled={disabled || isPending} aria-busy={isPending} onClick={onClick} {...rest} />;
}

type AskProps<O extends Operation> = Call<O> & {
  title: string;
  /** The label of the button that makes the call. */
  verb: string;
  primary?: boolean;
  disabled?: boolean;
  /** The fields that the request is made from. */
  children: ReactNode;
};

/** As `Act`, but it opens a form first. */
export function Ask<O extends Operation>({ title, verb, primary, disabled, children, ...call }: AskProps<O>) {
  const [isOpen, setOpen] = useState(false);
  const { isAllowed, isPending, error, start, reset } = useCall(call, true);
  if (!isAllowed) return null;
  const close = () => {
    setOpen(false);
    if (!isPending) reset();
  };
  return (
    <>
      <button
        type="button"
        className={primary ? "primary" : undefined}
        disabled={disabled}
        onClick={() => setOpen(true)}
      >
        {title}
      </button>
      {isOpen && (
        <Dialog title={title} onClose={close}>
          <Form className="stack" onSubmit={() => start(close)}>
            <h1>{title}</h1>
            {children}
            <Failure error={error} />
            <footer className="row">
              <button type="button" onClick={close}>
                Cancel
              </button>
              <button className="primary" disabled={isPending} aria-busy={isPending}>
                {verb}
              </button>
            </footer>
          </Form>
        </Dialog>
      )}
    </>
  );
}

type SendProps<O extends Operation> = Call<O> & { verb: string; children: ReactNode };

/** As `Act`, with its fields in a row before it. */
export function Send<O extends Operation>({ verb, children, ...call }: SendProps<O>) {
  const { isAllowed, isPending, start } = useCall(call);
  if (!isAllowed) return null;
  return (
    <Form className="row padded" onSubmit={start}>
      {children}
      <button disabled={isPending} aria-busy={isPending}>
        {verb}
      </button>
    </Form>
  );
}
