import { memo, useState } from "react";
import { visible } from "../ui/format";
import { Highlighted } from "./Code";

const FIRST_LINES = 24;
const KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk", "\\": "hunk" };

/** The hunks of a unified diff: of JavaScript, folded if it is long, or else of `settings`, which are reviewed whole. */
export const Diff = memo(function Diff({ diff, settings = false }: { diff: string; settings?: boolean }) {
  const [isWhole, setWhole] = useState(settings);
  if (!diff) return <p className="muted padded">No difference.</p>;
  const line = (text: string, index: number) => {
    const kind = KINDS[text.charAt(0)];
    return (
      <div key={index} className={kind}>
        {kind === "hunk" ? (
          visible(text)
        ) : (
          <>
            {text.charAt(0)} {settings ? visible(text.slice(1)) : <Highlighted source={text.slice(1)} />}
          </>
        )}
      </div>
    );
  };
  const lines = diff.trimEnd().split("\n");
  const shown = isWhole ? lines : lines.slice(0, FIRST_LINES);
  return (
    <div className="diff">
      {shown.map(line)}
      {shown.length < lines.length && (
        <button className="quiet" onClick={() => setWhole(true)}>
          Show all {lines.length} lines
        </button>
      )}
    </div>
  );
});
