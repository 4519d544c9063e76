import { useState } from "react";
import { useLocation } from "wouter";
import { useAction, useRead } from "../../api/hooks";
import { campaignPath } from "../../shell/paths";
import { Ask } from "../../ui/actions";
import { Check, Field, Select, Text } from "../../ui/controls";
import { Files, SCRIPTS, type Source } from "../../ui/files";
import { announce } from "../../ui/Toasts";
import { ChoiceFields, type Choices } from "../shared/campaigns";
import { lastUpload } from "../shared/uploads";

export function NewCampaign() {
  const [, navigate] = useLocation();
  const presets = useRead("list_presets", { limit: 1000 }).data?.items ?? [];
  const [upload, start] = [useAction("upload_samples"), useAction("start_campaign")];
  const [name, setName] = useState("");
  const [choices, setChoices] = useState<Choices>({ engine: "quickjs", jobs: 1, oracles: [] });
  const [preset, setPreset] = useState<string>();
  const [files, setFiles] = useState<Source[]>([]);
  const [startsNow, setStartsNow] = useState(true);

  const begin = () => startsNow && start.start({ campaign: name });
  const onDone = () => {
    navigate(campaignPath(name));
    if (files.length === 0) return begin();
    announce("Uploading the files…");
    upload.start({ campaign: name, files }, (result) => {
      lastUpload.set({ campaign: name, result });
      begin();
    });
  };
  return (
    <Ask
      primary
      title="New campaign"
      verb="Create"
      operation="create_campaign"
      request={{ name, preset, ...choices }}
      onDone={onDone}
    >
      <Field label="Name">
        <Text required value={name} onChange={setName} />
      </Field>
      <ChoiceFields value={choices} onChange={(changed) => setChoices({ ...choices, ...changed })} />
      <Field label="Preset" hint={presets.find((it) => it.name === preset)?.description}>
        <Select
          label="Preset"
          placeholder="None: the defaults"
          options={presets.map((it) => it.name)}
          value={preset}
          onChange={setPreset}
          onClear={() => setPreset(undefined)}
        />
      </Field>
      {upload.isAllowed && (
        <Files label="First samples" hint="Without any, it generates its own." accept={SCRIPTS} onChange={setFiles} />
      )}
      <Check label="Start at once" checked={startsNow} onChange={setStartsNow} />
    </Ask>
  );
}
