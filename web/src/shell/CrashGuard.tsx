import { Component, type ReactNode } from "react";

/** Keeps a fault in one view from blanking the whole page. React offers no hook for this. */
export class CrashGuard extends Component<{ children: ReactNode }, { cause?: string }> {
  state: { cause?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { cause: String(error) };
  }

  render() {
    if (this.state.cause === undefined) return this.props.children;
    return (
      <div className="notice tone-bad" role="alert">
        <strong>This view could not be drawn: {this.state.cause}</strong>
        <p>Reload the page, since the server may have been upgraded.</p>
      </div>
    );
  }
}
