import { useRead } from "../../api/hooks";
import { Act } from "../../ui/actions";
import { Card } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { Changes } from "../shared/Changes";
import { Comparison } from "../shared/Comparison";

export function Experiment({ number }: { number: number }) {
  const experiment = useRead("get_experiment", { number }, { every: 2 });
  const { state, candidate, revision = 0 } = experiment.data ?? {};
  const edit = { apply: { name: `the candidate of experiment ${number}`, text: candidate?.config ?? "" } };
  const action =
    state === "running" ? (
      <Act operation="stop_experiment" request={{ number }}>
        Stop
      </Act>
    ) : (
      <Act
        operation="change_config"
        request={{ edit, base_revision: revision }}
        disabled={!candidate}
        done="The candidate is in force."
      >
        Apply the candidate
      </Act>
    );
  return (
    <Card title={`Experiment ${number}`} actions={action}>
      <Loaded query={experiment}>
        {(it) => (
          <>
            <Comparison experiment={it} />
            <h3 className="caption">From the baseline to the candidate</h3>
            <Changes changes={it.changes} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
