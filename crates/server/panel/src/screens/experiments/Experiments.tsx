import { useRead } from "../../api/hooks";
import { useChosen, useView } from "../../ui/hooks";
import { Card, Page } from "../../ui/layout";
import { Badge } from "../../ui/marks";
import { Pager, usePaging } from "../../ui/paging";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Experiment } from "./Experiment";
import { NewExperiment } from "./NewExperiment";

export default function Experiments() {
  const view = useView();
  const experiments = useRead("list_experiments", usePaging(), { every: 2, steady: true });
  const number = useChosen("experiment", experiments.data?.items[0]?.number);
  const open = (it: { number: number }) => view.go({ experiment: String(it.number) });
  return (
    <Page title="Experiments" actions={<NewExperiment onStarted={open} />}>
      <Loaded query={experiments}>
        {({ items }) =>
          number === undefined ? (
            <Empty title="No experiments yet">
              One runs two configurations side by side, for the same time and from the same corpus.
            </Empty>
          ) : (
            <div className="panes">
              <Card title="Newest first" className="narrow" actions={<Pager page={experiments.data} />}>
                <Table
                  rows={items}
                  id={(it) => String(it.number)}
                  current={String(number)}
                  onOpen={open}
                  columns={[
                    { title: "#", cell: (it) => it.number, layout: "number" },
                    { title: "Question", cell: (it) => it.question || it.candidate.label, layout: "fill" },
                    { title: "State", cell: (it) => <Badge>{it.state}</Badge> },
                  ]}
                />
              </Card>
              <Experiment number={number} />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
