import { useEffect, useState, type UIEvent } from "react";
import { useSize } from "./hooks";

const ROW_HEIGHT = 20;
const SPARE_ROWS = 15;

/** For a list so long that only the rows in view may exist. The row at `focus` is scrolled into view. */
export function useWindow<Row>(rows: Row[], focus = -1) {
  const { measure, element, height } = useSize();
  const [scrolled, setScrolled] = useState(0);
  useEffect(() => {
    if (!element || focus < 0) return;
    const top = focus * ROW_HEIGHT;
    const isInView = top >= element.scrollTop && top + ROW_HEIGHT <= element.scrollTop + element.clientHeight;
    if (!isInView) element.scrollTo({ top: top - element.clientHeight / 2 });
  }, [element, focus]);

  const first = Math.max(0, Math.floor(scrolled / ROW_HEIGHT) - SPARE_ROWS);
  return {
    shown: rows.slice(first, first + Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS),
    outer: {
      ref: measure,
      className: "window",
      onScroll: (event: UIEvent) => setScrolled(event.currentTarget.scrollTop),
    },
    inner: { style: { height: rows.length * ROW_HEIGHT, paddingTop: first * ROW_HEIGHT } },
  };
}
