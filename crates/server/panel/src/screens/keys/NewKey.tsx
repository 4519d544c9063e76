import { useState } from "react";
import { useRead } from "../../api/hooks";
import { useMe } from "../../api/session";
import type { Result, Schemas } from "../../api/types";
import { Ask } from "../../ui/actions";
import { Check, Checks, Field, Select, Text } from "../../ui/controls";
import { useCampaignNames } from "../../shell/campaigns";

/** It offers nothing that the user's own key lacks. */
export function NewKey({ onIssued }: { onIssued: (key: Result<"create_key">) => void }) {
  const me = useMe();
  const roles = useRead("list_roles", {}, { once: true }).data ?? [];
  const allCampaigns = useCampaignNames();
  const [user, setUser] = useState(me.user);
  const [name, setName] = useState("");
  const [role, setRole] = useState<Schemas["Role"]>("agent");
  const [chosen, setChosen] = useState<Schemas["Capability"][]>();
  const [campaigns, setCampaigns] = useState(me.campaigns ?? undefined);

  const { usual = [], optional = [] } = roles.find((it) => it.role === role) ?? {};
  const held = (list: Schemas["Capability"][]) => list.filter((it) => me.capabilities.includes(it));
  const capabilities = chosen ?? held(usual);
  const chooseRole = (next: Schemas["Role"]) => {
    setRole(next);
    setChosen(undefined);
  };
  return (
    <Ask
      primary
      title="New key"
      verb="Issue"
      operation="create_key"
      request={{ user, name, role, capabilities, campaigns }}
      onDone={onIssued}
    >
      <div className="row">
        <Field label="What it is for">
          <Text value={name} onChange={setName} />
        </Field>
        <Field label="User">
          <Text required disabled={!me.capabilities.includes("admin")} value={user} onChange={setUser} />
        </Field>
        <Field label="Role">
          <Select label="Role" options={roles.map((it) => it.role)} value={role} onChange={chooseRole} />
        </Field>
      </div>
      <Checks legend="Capabilities" options={held([...usual, ...optional])} value={capabilities} onChange={setChosen} />
      {!me.campaigns && (
        <Check label="Every campaign" checked={!campaigns} onChange={(every) => setCampaigns(every ? undefined : [])} />
      )}
      {campaigns && <Checks legend="Campaigns" options={allCampaigns} value={campaigns} onChange={setCampaigns} />}
    </Ask>
  );
}
