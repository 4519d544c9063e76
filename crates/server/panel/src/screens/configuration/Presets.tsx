import { useState } from "react";
import { useRead } from "../../api/hooks";
import { Act, Ask } from "../../ui/actions";
import { Field, Text } from "../../ui/controls";
import { download } from "../../ui/files";
import { useView } from "../../ui/hooks";
import { Card, Facts } from "../../ui/layout";
import { Pager, usePaging } from "../../ui/paging";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Changes } from "../shared/Changes";
import { Preview } from "../shared/Preview";

export function Presets() {
  const view = useView();
  const presets = useRead("list_presets", usePaging(), { every: 5, steady: true });
  const name = view.get("preset") ?? presets.data?.items[0]?.name;
  return (
    <div className="panes">
      <Card title="Presets" className="narrow" actions={<Pager page={presets.data} />}>
        <Loaded query={presets}>
          {({ items }) => (
            <Table
              rows={items}
              id={(it) => it.name}
              current={name}
              onOpen={(it) => view.set({ preset: it.name })}
              empty={<Empty title="No presets on this page" />}
              columns={[
                { title: "Name", cell: (it) => it.name, layout: "fill" },
                { title: "By", cell: (it) => (it.built_in ? <span className="muted">built in</span> : it.author) },
              ]}
            />
          )}
        </Loaded>
      </Card>
      {name && <Preset name={name} onRemoved={() => view.set({ preset: undefined })} />}
      {name && <Preview request={{ edit: { preset: name } }} />}
    </div>
  );
}

function Preset({ name, onRemoved }: { name: string; onRemoved: () => void }) {
  const preset = useRead("get_preset", { name }).data;
  const outcome = useRead("draft_config", { edit: { preset: name } });
  // By its text, so that what is applied is what was shown, even if the preset has been replaced since.
  const { toml = "", base_revision = 0, changes = [] } = outcome.data ?? {};
  const request = { edit: { apply: { name: `preset ${name}`, text: toml } }, base_revision };
  const actions = preset && (
    <>
      <button onClick={() => download(`${name}.toml`, preset.toml)}>Download</button>
      {!preset.built_in && (
        <Act
          operation="remove_preset"
          request={{ name, version: preset.version }}
          confirm={`Delete the preset ${name}?`}
          onDone={onRemoved}
        >
          Delete
        </Act>
      )}
      <Act
        operation="change_config"
        request={request}
        disabled={changes.length === 0}
        done={`The preset ${name} is in force.`}
      >
        Apply preset
      </Act>
    </>
  );
  return (
    <Card title={name} actions={actions}>
      <Facts facts={{ "Aims at": preset?.description, By: preset?.author }} />
      <h3 className="caption">What it would change</h3>
      <Loaded query={outcome}>{() => <Changes changes={changes} />}</Loaded>
    </Card>
  );
}

export function SavePreset({ config }: { config: string }) {
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  return (
    <Ask
      title="Save as preset"
      verb="Save"
      operation="save_preset"
      request={{ name, description, config }}
      done={`Saved the preset ${name}.`}
    >
      <Field label="Name">
        <Text required value={name} onChange={setName} />
      </Field>
      <Field label="What it aims at">
        <Text required value={description} onChange={setDescription} />
      </Field>
    </Ask>
  );
}
