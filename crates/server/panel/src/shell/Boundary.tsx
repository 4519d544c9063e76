import { Component, type ReactNode } from "react";
import { Empty, Failure } from "../ui/states";

/** Keeps a screen that fails from taking the rest of the panel with it. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <Empty title="This screen has failed">
        <div className="stack">
          <Failure error={this.state.error} />
          <p>If the server was updated meanwhile, a reload mends it.</p>
          <button onClick={() => location.reload()}>Reload</button>
        </div>
      </Empty>
    );
  }
}
