import { visible } from "../ui/format";

/** Plain text from an engine or an agent. */
export function Output({ text }: { text: string }) {
  return <pre className="code">{visible(text)}</pre>;
}
