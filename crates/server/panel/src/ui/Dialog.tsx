import { useEffect, useRef, type ReactNode } from "react";

export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const opener = useRef(document.activeElement);
  useEffect(() => {
    const previous = opener.current;
    dialog.current?.showModal();
    // The browser gives the focus back only to a dialog that closes, not to one that is removed.
    return () => (previous instanceof HTMLElement ? previous.focus() : undefined);
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      {children}
    </dialog>
  );
}
