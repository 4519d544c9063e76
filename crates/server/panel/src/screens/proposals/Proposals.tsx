import { useRead } from "../../api/hooks";
import { Select } from "../../ui/controls";
import { useChosen, useView } from "../../ui/hooks";
import { Card, Page } from "../../ui/layout";
import { Badge } from "../../ui/marks";
import { Pager, usePaging } from "../../ui/paging";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { PROPOSAL_STATES } from "../shared/words";
import { Proposal } from "./Proposal";

export default function Proposals() {
  const view = useView();
  const state = view.choice("state", PROPOSAL_STATES);
  const proposals = useRead("list_proposals", { state: state.value, ...usePaging() }, { every: 3, steady: true });
  const number = useChosen("proposal", proposals.data?.items[0]?.number);
  return (
    <Page title="Proposals" actions={<Select label="State" {...state} />}>
      <Loaded query={proposals}>
        {({ items }) =>
          number === undefined ? (
            <Empty title="No proposals here">
              An agent's changes to the configuration, plans and targets wait here for your review.
            </Empty>
          ) : (
            <div className="panes">
              <Card title="Newest first" className="narrow" actions={<Pager page={proposals.data} />}>
                <Table
                  rows={items}
                  id={(it) => String(it.number)}
                  current={String(number)}
                  onOpen={(it) => view.go({ proposal: String(it.number) })}
                  columns={[
                    { title: "#", cell: (it) => it.number, layout: "number" },
                    { title: "Reason", cell: (it) => it.reason, layout: "fill" },
                    { title: "State", cell: (it) => <Badge>{it.state}</Badge> },
                  ]}
                />
              </Card>
              <Proposal key={number} number={number} />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
