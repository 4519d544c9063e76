import { count, percent, share, UNITS, words } from "./format";
import { announce } from "./Toasts";

const TONES = {
  good: ["running", "fuzzing", "ok", "accepted", "kept", "fixed", "finished", "high", "live", "occurs"],
  bad: ["failed", "crashed", "crash", "new", "rejected", "refused", "revoked", "undone"],
  warn: ["threw", "timed_out", "pending", "confirmed", "starting", "waiting", "stale", "locked"],
  info: ["reported", "bytecode", "jit", "plan", "proposed", "measured"],
};

/** A state, an outcome or a kind, in its colour. */
export function Badge({ children: word }: { children: string }) {
  const [tone] = Object.entries(TONES).find(([, members]) => members.includes(word)) ?? ["muted"];
  return <span className={`badge ${tone}`}>{words(word)}</span>;
}

export function Meter({ share }: { share: number }) {
  return (
    <span className="meter" title={percent(share)}>
      <span style={{ width: `${share * 100}%` }} />
    </span>
  );
}

export function Reached({ reached, edges }: { reached: number; edges: number }) {
  return (
    <>
      {count(reached)} <span className="muted">/ {count(edges)}</span> <Meter share={share(reached, edges)} />
    </>
  );
}

function age(date: Date): string {
  const seconds = (Date.now() - date.getTime()) / 1000;
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? [];
  return size ? `${Math.floor(seconds / size)} ${unit} ago` : "just now";
}

/** Takes seconds since 1970. */
export function When({ time }: { time: number | null | undefined }) {
  if (!time) return null;
  const date = new Date(time * 1000);
  return (
    <time className="muted" dateTime={date.toISOString()} title={date.toLocaleString()}>
      {age(date)}
    </time>
  );
}

export function Copy({ text }: { text: string }) {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      announce("Copied.");
    } catch {
      announce("The browser does not let this page copy. Select the text instead.", "alert");
    }
  };
  return (
    <button type="button" className="quiet" onClick={() => void copy()}>
      Copy
    </button>
  );
}
