import { t } from "i18next";
import { TriangleAlert } from "lucide-react";
import { Component, type ErrorInfo, type ReactNode } from "react";
import { Button } from "./Button";
import { CopyButton } from "./CopyButton";
import { Placeholder } from "./Placeholder";

interface Props {
  children: ReactNode;
  /** Leads to somewhere that can be shown. */
  back?: () => void;
  /** Puts the message where the failed part was, if that needs more than its parent gives. */
  frame?: (message: ReactNode) => ReactNode;
  /** It tries again when this changes. */
  resetKey?: unknown;
}

interface State {
  failure: { error: unknown; components?: string | null } | null;
  resetKey?: unknown;
}

/** Keeps a fault in one part of the page from blanking the rest. */
export class Boundary extends Component<Props, State> {
  state: State = { failure: null };

  static getDerivedStateFromProps({ resetKey }: Props, state: State): State | null {
    return resetKey === state.resetKey ? null : { failure: null, resetKey };
  }

  static getDerivedStateFromError(error: unknown): Pick<State, "failure"> {
    return { failure: { error } };
  }

  componentDidCatch(error: unknown, { componentStack }: ErrorInfo) {
    this.setState({ failure: { error, components: componentStack } });
  }

  render() {
    const { children, back, frame = (message) => message } = this.props;
    if (!this.state.failure) return children;
    const { error, components } = this.state.failure;
    const stack = error instanceof Error && error.stack;
    const details = [String(error), stack, components, navigator.userAgent].filter(Boolean);
    const retry = () => this.setState({ failure: null });
    const goBack = () => {
      back?.();
      retry();
    };
    return frame(
      <Placeholder icon={TriangleAlert} title={t("crash.title")}>
        <p role="alert">{t("crash.body")}</p>
        <p className="crash">
          <code>{String(error)}</code>
        </p>
        <div className="actions">
          <Button data-action="back" onClick={goBack}>
            {t(back ? "crash.back" : "app.retry")}
          </Button>
          <CopyButton text={details.join("\n\n")} label={t("crash.copy")} />
        </div>
      </Placeholder>,
    );
  }
}
