import { Link } from "wouter";
import type { Schemas } from "../../api/types";
import { Code } from "../../code/Code";
import { Diff } from "../../code/Diff";
import { usePath } from "../../shell/paths";
import { shortId, visible } from "../../ui/format";

function IdLink({ screen, id }: { screen: string; id: string }) {
  return (
    <Link className="mono" href={usePath()(`${screen}/${id}`)}>
      {shortId(id)}
    </Link>
  );
}

export const SampleLink = ({ id }: { id: string }) => <IdLink screen="/corpus" id={id} />;
export const FindingLink = ({ id }: { id: string }) => <IdLink screen="/findings" id={id} />;

export function Mutations({ mutations }: { mutations: Schemas["Mutation"][] }) {
  return mutations.map(({ mutator, detail }, index) => (
    <span key={index} className="prose">
      <span className="badge violet">{mutator}</span> {visible(detail)}
    </span>
  ));
}

/** Whole programs, or variants as diffs. */
export function Programs({ programs }: { programs: Pick<Schemas["Previewed"], "source" | "diff" | "mutations">[] }) {
  return programs.map(({ source, diff, mutations }, index) => (
    <article key={index}>
      <div className="caption row">
        <span className="muted">{index + 1}</span>
        {diff && <Mutations mutations={mutations} />}
      </div>
      {diff ? <Diff diff={diff} /> : <Code source={source} />}
    </article>
  ));
}

/** A sample as a standalone file. */
export const script = ({ prelude, source }: Schemas["SampleDetail"]) => (prelude ? `${prelude}\n${source}` : source);
