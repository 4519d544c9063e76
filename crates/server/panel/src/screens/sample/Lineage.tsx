import { useRead } from "../../api/hooks";
import { Diff } from "../../code/Diff";
import { Card } from "../../ui/layout";
import { Badge } from "../../ui/marks";
import { Pager, usePaging } from "../../ui/paging";
import { Loaded } from "../../ui/states";
import { Mutations, SampleLink } from "../shared/programs";

export function Lineage({ id }: { id: string }) {
  const lineage = useRead("get_lineage", { id, ...usePaging() }, { steady: true });
  return (
    <Card title="From its first ancestor on" actions={<Pager page={lineage.data} />}>
      <Loaded query={lineage}>
        {({ items }) =>
          items.map((step) => (
            <article key={step.id}>
              <div className="caption row">
                <SampleLink id={step.id} />
                <Badge>{step.origin}</Badge>
                <Mutations mutations={step.mutations} />
              </div>
              <Diff diff={step.diff} />
            </article>
          ))
        }
      </Loaded>
    </Card>
  );
}
