import { useState, type KeyboardEvent } from "react";
import { Text } from "../ui/controls";
import { Dialog } from "../ui/Dialog";

const MOST_SHOWN = 14;

export interface Command {
  title: string;
  hint?: string;
  run: () => void;
}

interface Props {
  commands: Command[];
  /** Commands that are made from what was typed. They come last. */
  fromText: (text: string) => Command[];
  onClose: () => void;
}

export function Palette({ commands, fromText, onClose }: Props) {
  const [{ text, index }, setState] = useState({ text: "", index: 0 });
  const terms = text.toLowerCase().split(" ");
  const matches = commands.filter(({ title }) => terms.every((term) => title.toLowerCase().includes(term)));
  const shown = [...matches.slice(0, MOST_SHOWN), ...(text.trim() ? fromText(text.trim()) : [])];

  const run = (command?: Command) => {
    onClose();
    command?.run();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: shown.length - 1 }[event.key];
    if (step !== undefined) setState({ text, index: (index + step) % shown.length || 0 });
    else if (event.key === "Enter") run(shown[index]);
    else return;
    event.preventDefault();
  };

  return (
    <Dialog title="Commands" onClose={onClose}>
      <div className="palette stack">
        <Text
          role="combobox"
          aria-label="Command"
          aria-expanded
          aria-controls="commands"
          aria-activedescendant={`command-${index}`}
          placeholder="A screen, a campaign, a sample's id, a selector…"
          value={text}
          onChange={(next) => setState({ text: next, index: 0 })}
          onKeyDown={onKeyDown}
        />
        <ul id="commands" role="listbox" aria-label="Commands">
          {shown.map((command, at) => (
            <li
              key={command.title}
              id={`command-${at}`}
              role="option"
              aria-selected={at === index}
              onClick={() => run(command)}
            >
              <span className="clipped">{command.title}</span>
              <kbd>{command.hint}</kbd>
            </li>
          ))}
        </ul>
        <kbd>/ filters a list · j and k move in it · Enter opens · Space selects · [ and ] turn pages</kbd>
      </div>
    </Dialog>
  );
}
