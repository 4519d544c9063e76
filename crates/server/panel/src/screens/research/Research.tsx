import { useState } from "react";
import { Link } from "wouter";
import { useRead } from "../../api/hooks";
import { useCampaign, useCan } from "../../api/session";
import type { Item, Result } from "../../api/types";
import { Conflict, useDraft } from "../../forms/draft";
import { asText } from "../../forms/json";
import { usePath } from "../../shell/paths";
import { Act, Send } from "../../ui/actions";
import { plural, visible } from "../../ui/format";
import { Card, Page } from "../../ui/layout";
import { Badge, When } from "../../ui/marks";
import { Pager, usePaging } from "../../ui/paging";
import { Empty, Loaded } from "../../ui/states";
import { Submit } from "../shared/Submit";

export default function Research() {
  const goal = useRead("get_goal", {}, { every: 5 });
  return (
    <Page title="Research">
      <div className="panes">
        <div className="stack">
          <Loaded query={goal}>{(stored) => <Goal stored={stored} />}</Loaded>
          <Notes />
        </div>
        <Journal />
      </div>
    </Page>
  );
}

function Goal({ stored }: { stored: Result<"get_goal"> }) {
  const draft = useDraft(`goal of ${useCampaign()}`, { version: stored.version, value: stored.text });
  const text = asText(draft.value) ?? "";
  const save = (
    <Submit
      draft={draft}
      verb="Save"
      operation="set_goal"
      request={{ text, version: Number(draft.base.version) }}
      reader="get_goal"
      done="The goal is saved."
    />
  );
  return (
    <Card title="Goal" className="brief" actions={save}>
      <Conflict draft={draft} what="the goal">
        <p className="prose">{visible(stored.text)}</p>
      </Conflict>
      <div className="stack padded">
        <textarea
          rows={4}
          aria-label="Goal"
          placeholder="What this campaign is to find. Agents read it first."
          readOnly={!useCan()("set_goal")}
          value={text}
          onChange={({ target }) => draft.set(target.value)}
        />
      </div>
    </Card>
  );
}

function Notes() {
  const notes = useRead("list_notes", usePaging("notes"), { every: 5, steady: true });
  const [text, setText] = useState("");
  const note = ({ number, author, written, text }: Item<"list_notes">) => (
    <article key={number}>
      <div className="caption row">
        <strong>{author}</strong>
        <span className="grow">
          <When time={written} />
        </span>
        <Act
          className="quiet"
          aria-label={`Delete note ${number}`}
          operation="remove_note"
          request={{ number }}
          confirm="Delete this note?"
        >
          ×
        </Act>
      </div>
      <p className="prose padded">{visible(text)}</p>
    </article>
  );
  return (
    <Card title="Shared notes" actions={<Pager name="notes" page={notes.data} />}>
      <Send verb="Add the note" operation="add_note" request={{ text }} onDone={() => setText("")}>
        <textarea
          className="grow"
          required
          aria-label="Note"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Send>
      <Loaded query={notes}>
        {({ items }) =>
          items.length > 0 ? (
            items.map(note)
          ) : (
            <Empty title="No notes yet">People and agents leave them for each other.</Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

function Journal() {
  const path = usePath();
  const journal = useRead("get_journal", usePaging(), { every: 3, steady: true });
  const entry = ({ id, round, step, author, time, calls, experiment, proposal, text }: Item<"get_journal">) => (
    <article key={id}>
      <div className="caption row">
        <strong>Round {round}</strong>
        <Badge>{step}</Badge>
        <span className="muted grow">
          {author}
          {calls > 0 && `, ${plural(calls, "tool call")}`}
        </span>
        {experiment && (
          <Link href={path("/experiments", { experiment: String(experiment) })}>Experiment {experiment}</Link>
        )}
        {proposal && <Link href={path("/proposals", { proposal: String(proposal) })}>Proposal {proposal}</Link>}
        <When time={time} />
      </div>
      <p className="prose padded">{visible(text)}</p>
    </article>
  );
  return (
    <Card title="Journal of the research loop" actions={<Pager page={journal.data} />}>
      <Loaded query={journal}>
        {({ items }) =>
          items.length > 0 ? (
            items.map(entry)
          ) : (
            <Empty title="The loop has not run">
              <code>espalier agent run --goal …</code> writes here what it observes, tries and keeps.
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}
