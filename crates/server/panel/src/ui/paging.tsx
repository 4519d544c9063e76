import { count } from "./format";
import { useShortcut, useView } from "./hooks";

const PAGE_SIZE = 50;

/** The fields of a request for the page that the URL names. */
export function usePaging(name = "page") {
  const page = Math.max(1, Math.trunc(Number(useView().get(name))) || 1);
  return { offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE };
}

/** `[` and `]` turn the pages of a screen's main list. Another list has a `name` of its own in the URL. */
export function Pager({ page, name = "page" }: { name?: string; page?: { items: unknown[]; total: number } }) {
  const view = useView();
  const { offset } = usePaging(name);
  const end = offset + (page?.items.length ?? 0);
  const [hasPrevious, hasNext] = [offset > 0, end < (page?.total ?? 0)];
  const turn = (by: number) => view.go({ [name]: String(offset / PAGE_SIZE + 1 + by) });
  const isMain = name === "page";
  useShortcut("[", () => isMain && hasPrevious && turn(-1));
  useShortcut("]", () => isMain && hasNext && turn(1));
  if (!page || !(hasPrevious || hasNext)) return null;
  return (
    <nav className="row" aria-label="Pages">
      <span className="muted">
        {count(Math.min(offset + 1, end))}–{count(end)} of {count(page.total)}
      </span>
      <button aria-label="Previous page" disabled={!hasPrevious} onClick={() => turn(-1)}>
        ‹
      </button>
      <button aria-label="Next page" disabled={!hasNext} onClick={() => turn(1)}>
        ›
      </button>
    </nav>
  );
}
