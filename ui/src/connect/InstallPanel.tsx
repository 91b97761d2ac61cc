import { t } from "i18next";
import { CircleCheck, CircleDashed, Clock, LoaderCircle, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { ClientChange, ClientListing, ServerInfo } from "../backend";
import { Button } from "../components/Button";
import { Path } from "../components/Path";
import { FirstPrompt, MustQuit, Notice, Started, wordsOf } from "./parts";
import { useHealth } from "./queries";
import { SilenceButton } from "./SilenceDialog";
import { PLAIN_INSTALL, useChange } from "./useChange";

const STEPS = {
  absent: "offered",
  found: "offered",
  checking: "checking",
  unused: "installed",
  waiting: "installed",
  working: "installed",
  broken: "failed",
} as const;

/** The one click that installs into Claude Desktop. */
export function InstallPanel({ client }: { client: ClientListing }) {
  const [made, setMade] = useState<ClientChange | null>(null);
  const { attempt, make, cancel } = useChange(client, setMade);
  // An entry of the Go server is there to be taken over, not to be tried.
  const health = useHealth(
    client.is_installed ? client : { ...client, commands: [], problem: null },
  );
  const install = () => make(client.place, PLAIN_INSTALL);

  const step = attempt.step === "none" ? STEPS[health.state] : attempt.step;
  const standing =
    client.problem?.code === "vanished"
      ? t("connect.vanished")
      : "reason" in health && health.reason;
  return (
    <div className="install" aria-live="polite" data-step={step} data-health={health.state}>
      {step === "failed" && (
        <Notice tone="danger" icon={TriangleAlert} title={t("problem.title")}>
          <p>{attempt.step === "failed" ? attempt.reason : standing}</p>
        </Notice>
      )}
      {(step === "offered" || step === "failed") && (
        <Button look="primary" onClick={install}>
          {t("connect.install")}
        </Button>
      )}
      {(step === "installing" || step === "checking") && (
        <p className="install-busy">
          <LoaderCircle size={16} className="spinning" />
          {t(`connect.${step}`)}
        </p>
      )}
      {step === "must-quit" && <MustQuit cancel={cancel} />}
      {step === "installed" && "greeting" in health && (
        <Installed client={client} {...health} made={made} />
      )}
    </div>
  );
}

const LOOKS = {
  unused: { tone: "attention", icon: CircleDashed, title: "connect.unused" },
  waiting: { tone: "attention", icon: Clock, title: "client.state.waiting" },
  working: { tone: "success", icon: CircleCheck, title: "connect.working" },
} as const;

interface InstalledProps {
  client: ClientListing;
  state: keyof typeof LOOKS;
  greeting: ServerInfo;
  made: ClientChange | null;
}

function Installed({ client, state, greeting, made }: InstalledProps) {
  const { tone, icon, title } = LOOKS[state];
  const values = { client: client.name };
  return (
    <>
      <Notice tone={tone} icon={icon} title={t(title, values)}>
        <p>{t("connect.handshake", { version: greeting.version, tools: greeting.tool_count })}</p>
        {state === "waiting" && <p>{t("connect.untilStarted", values)}</p>}
        {client.started_at && (
          <p>
            <Started at={client.started_at} />
          </p>
        )}
        {made?.files.map(
          ({ backup }) =>
            backup && (
              <p key={backup}>
                {t("connect.backup")}
                <br />
                <Path path={backup} />
              </p>
            ),
        )}
        {state === "unused" && !made && <p>{t("caution.not_found", values)}</p>}
        {made?.cautions.map(wordsOf).map((words) => (
          <p key={words}>{words}</p>
        ))}
        <SilenceButton client={client} />
      </Notice>
      {state !== "unused" && <FirstPrompt />}
    </>
  );
}
