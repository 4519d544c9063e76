import { visible } from "./format";
import { createStore, useStore } from "./store";

const SHOWN_MS = { status: 4000, alert: 12_000 };

interface Toast {
  text: string;
  role: keyof typeof SHOWN_MS;
}

const toasts = createStore<Toast[]>([]);
const dismiss = (toast: Toast) => toasts.set(toasts.get().filter((other) => other !== toast));

export function announce(text: string, role: Toast["role"] = "status") {
  const toast = { text, role };
  toasts.set([...toasts.get().filter((other) => other.text !== text), toast]);
  setTimeout(() => dismiss(toast), SHOWN_MS[role]);
}

export function Toasts() {
  return (
    <div className="toasts stack" aria-live="polite">
      {useStore(toasts).map((toast) => (
        <div key={toast.text} role={toast.role} className={`notice row ${toast.role === "alert" ? "failure" : ""}`}>
          <span className="grow">{visible(toast.text)}</span>
          <button className="quiet" aria-label="Dismiss" onClick={() => dismiss(toast)}>
            ×
          </button>
        </div>
      ))}
    </div>
  );
}
