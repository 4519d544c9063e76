import { useRead } from "../../api/hooks";
import { Select } from "../../ui/controls";
import { useView } from "../../ui/hooks";
import { Page } from "../../ui/layout";
import { usePaging } from "../../ui/paging";
import { Empty, Loaded } from "../../ui/states";
import { Inbox } from "../shared/Inbox";
import { PROPOSAL_STATES } from "../shared/words";
import { Proposal } from "./Proposal";

export default function Proposals() {
  const view = useView();
  const state = view.choice("state", PROPOSAL_STATES);
  const proposals = useRead("list_proposals", { state: state.value, ...usePaging() }, { every: 3, steady: true });
  return (
    <Page title="Proposals" actions={<Select label="State" {...state} />}>
      <Loaded query={proposals}>
        {(page) => (
          <Inbox
            name="proposal"
            page={page}
            summary={(it) => it.reason}
            empty={
              <Empty title="No proposals here">
                An agent's changes to the configuration, plans and targets wait here for your review.
              </Empty>
            }
          >
            {(number) => <Proposal key={number} number={number} />}
          </Inbox>
        )}
      </Loaded>
    </Page>
  );
}
