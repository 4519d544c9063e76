import { useRead } from "../../api/hooks";
import { useView } from "../../ui/hooks";
import { Page } from "../../ui/layout";
import { usePaging } from "../../ui/paging";
import { Empty, Loaded } from "../../ui/states";
import { Inbox } from "../shared/Inbox";
import { Experiment } from "./Experiment";
import { NewExperiment } from "./NewExperiment";

export default function Experiments() {
  const view = useView();
  const experiments = useRead("list_experiments", usePaging(), { every: 2, steady: true });
  const open = (it: { number: number }) => view.go({ experiment: String(it.number) });
  return (
    <Page title="Experiments" actions={<NewExperiment onStarted={open} />}>
      <Loaded query={experiments}>
        {(page) => (
          <Inbox
            name="experiment"
            page={page}
            summary={(it) => it.question || it.candidate.label}
            empty={
              <Empty title="No experiments yet">
                One runs two configurations side by side, for the same time and from the same corpus.
              </Empty>
            }
          >
            {(number) => <Experiment number={number} />}
          </Inbox>
        )}
      </Loaded>
    </Page>
  );
}
