import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/javascript";
import { memo, type ReactNode } from "react";
import { visible } from "../ui/format";

/** Longer code is shown without colours, which would hold up the page. */
const MOST_HIGHLIGHTED = 40_000;

export const Highlighted = memo(function Highlighted({ source }: { source: string }) {
  const text = visible(source);
  if (text.length > MOST_HIGHLIGHTED) return text;
  const pieces: ReactNode[] = [];
  const put = (piece: string, classes: string) =>
    pieces.push(
      classes ? (
        <span key={pieces.length} className={classes}>
          {piece}
        </span>
      ) : (
        piece
      ),
    );
  highlightCode(text, parser.parse(text), classHighlighter, put, () => pieces.push("\n"));
  return pieces;
});

export function Code({ source }: { source: string }) {
  return (
    <pre className="code">
      <Highlighted source={source} />
    </pre>
  );
}
