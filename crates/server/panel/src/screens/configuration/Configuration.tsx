import { lazy, Suspense, type ReactNode } from "react";
import { useRead } from "../../api/hooks";
import type { Result } from "../../api/types";
import { Conflict } from "../../forms/draft";
import { useSettled, useView } from "../../ui/hooks";
import { Card, Page, Tabs } from "../../ui/layout";
import { Loaded, Loading } from "../../ui/states";

import { Changes } from "../shared/Changes";
import { useConfigDraft } from "../shared/configDraft";
import { Preview } from "../shared/Preview";
import { Submit } from "../shared/Submit";
import { useVocabulary } from "../shared/vocabulary";
import { Fit } from "./Fit";
import { Nodes } from "./Nodes";
import { Presets, SavePreset } from "./Presets";
import { Revisions } from "./Revisions";
import { Sections } from "./Sections";

const TomlEditor = lazy(() => import("../../forms/TomlEditor"));

export default function Configuration() {
  const vocabulary = useVocabulary();
  const inForce = useRead("get_config", {}, { every: 5 });
  return <Loaded query={inForce}>{(data) => <Editing inForce={data} vocabulary={vocabulary} />}</Loaded>;
}

function Editing({
  inForce,
  vocabulary,
}: {
  inForce: Result<"get_config">;
  vocabulary: ReturnType<typeof useVocabulary>;
}) {
  const view = useView();
  const { draft, source } = useConfigDraft(inForce);
  const edit = { apply: source };
  const base = Number(draft.base.version);
  const request = { edit, base_revision: base };

  const comparison = useSettled({ from: { revision: base }, to: { file: source } });
  const mine = useRead("diff_configs", draft.isChanged ? comparison : undefined, { steady: true });
  const theirs = useRead(
    "diff_configs",
    draft.isOutdated ? { from: { revision: base }, to: { revision: inForce.revision } } : undefined,
  );

  const edited = { value: draft.value, onChange: draft.set };
  const beside = (
    <div className="stack">
      {draft.isChanged && (
        <Card title="Not applied yet" className="brief">
          <Loaded query={mine}>{(changes) => <Changes changes={changes} />}</Loaded>
        </Card>
      )}
      {!(draft.isChanged && mine.error) && (
        <Preview
          request={{ edit: draft.isChanged ? edit : undefined }}
          kind={vocabulary.data?.kinds.find((kind) => kind === view.get("node"))}
        />
      )}
    </div>
  );
  const withPreview = (editor: ReactNode) => (
    <div className="panes">
      {editor}
      {beside}
    </div>
  );

  return (
    <Page
      title="Configuration"
      about={
        <span className="muted">
          Revision {inForce.revision}, on {inForce.engine}
        </span>
      }
      actions={
        <>
          <Fit onFitted={draft.set} />
          <SavePreset config={source.text} />
          <Submit
            draft={draft}
            verb="Apply"
            operation="change_config"
            request={request}
            reader="get_config"
            done={`Revision ${base + 1} is in force.`}
            proposal={{ config: request }}
          />
        </>
      }
    >
      <Conflict draft={draft} what="the configuration">
        <Loaded query={theirs}>{(changes) => <Changes changes={changes} />}</Loaded>
      </Conflict>
      <Tabs
        views={{
          nodes: (
            <Loaded query={vocabulary}>
              {(it) => withPreview(<Nodes vocabulary={it} switchedOff={inForce.switched_off} {...edited} />)}
            </Loaded>
          ),
          settings: <Loaded query={vocabulary}>{(it) => withPreview(<Sections vocabulary={it} {...edited} />)}</Loaded>,
          text: withPreview(
            <Card title="TOML">
              <Suspense fallback={<Loading />}>
                <TomlEditor label="Configuration" {...edited} />
              </Suspense>
            </Card>,
          ),
          presets: <Presets />,
          revisions: <Revisions revision={inForce.revision} />,
        }}
      />
    </Page>
  );
}
