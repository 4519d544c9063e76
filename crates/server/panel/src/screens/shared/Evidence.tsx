import { Output } from "../../code/Output";
import type { Schemas } from "../../api/types";
import { visible } from "../../ui/format";

const TONES: Record<string, [string, string]> = {
  "|": ["changed", "changed"],
  "<": ["removed", ""],
  ">": ["", "added"],
};

/** The oracles write a sentence, a row of two titles, and rows of two columns with a gutter that marks differences. */
function readColumns(output: string) {
  const [, sentence, left, gap, right, body] = /^(.*)\n\n(\S.*?)( {3,})(\S.*)\n([^]*)$/.exec(output) ?? [];
  if (!left || !gap || !body) return undefined;
  const width = left.length + gap.length - 3;
  // A long line pushes its gutter to the right.
  const pattern = new RegExp(`^(.{${width},}?) ([|<> ])(?: (.*))?$`, "u");
  const rows = body
    .trimEnd()
    .split("\n")
    .map((line) => pattern.exec(line)?.slice(1) ?? [line]);
  return { sentence, titles: [left, right], rows };
}

/** What the engine wrote as it crashed, or how its two runs differ. */
export function Evidence({ finding }: { finding: Pick<Schemas["Finding"], "kind" | "output"> }) {
  const columns = finding.kind === "crash" ? undefined : readColumns(visible(finding.output));
  if (!columns) return <Output text={finding.output || "The engine wrote nothing."} />;
  return (
    <>
      <p className="padded">{columns.sentence}</p>
      <table className="listing">
        <thead>
          <tr>
            {columns.titles.map((title) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {columns.rows.map(([left = "", gutter = "", right], index) => (
            <tr key={index}>
              <td className={TONES[gutter]?.[0]}>{left.trimEnd()}</td>
              <td className={TONES[gutter]?.[1]}>{right}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
