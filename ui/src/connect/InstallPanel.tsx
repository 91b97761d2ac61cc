import { t } from "i18next";
import { CircleCheck, CircleDashed, LoaderCircle, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { ClientChange, ClientListing, Greeting } from "../backend";
import { useLastCall } from "../backend/queries";
import { Path } from "../components/Path";
import { FirstPrompt, LastCallLine, MustQuit, Notice, wordsOf } from "./parts";
import { useHealth } from "./queries";
import { PLAIN_INSTALL, useChange } from "./useChange";

const STEPS = {
  absent: "offered",
  found: "offered",
  checking: "checking",
  working: "working",
  broken: "failed",
} as const;

/** The one click that installs into Claude Desktop. */
export function InstallPanel({ client }: { client: ClientListing }) {
  const [made, setMade] = useState<ClientChange | null>(null);
  const { attempt, make, cancel } = useChange(setMade);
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
    <div className="install" aria-live="polite" data-step={step}>
      {step === "failed" && (
        <Notice tone="danger" icon={TriangleAlert} title={t("problem.title")}>
          <p>{attempt.step === "failed" ? attempt.reason : standing}</p>
        </Notice>
      )}
      {(step === "offered" || step === "failed") && (
        <button type="button" className="button primary" onClick={install}>
          {t("connect.install")}
        </button>
      )}
      {(step === "installing" || step === "checking") && (
        <p className="install-busy">
          <LoaderCircle size={16} className="spinning" />
          {t(`connect.${step}`)}
        </p>
      )}
      {step === "must-quit" && (
        <MustQuit>
          <button type="button" className="button" onClick={cancel}>
            {t("app.cancel")}
          </button>
        </MustQuit>
      )}
      {step === "working" && health.state === "working" && (
        <Working client={client} greeting={health.greeting} made={made} />
      )}
    </div>
  );
}

interface WorkingProps {
  client: ClientListing;
  greeting: Greeting;
  made: ClientChange | null;
}

function Working({ client, greeting, made }: WorkingProps) {
  const isAbsent = !client.is_found;
  const lastCall = useLastCall();
  return (
    <>
      <Notice
        tone={isAbsent ? "attention" : "success"}
        icon={isAbsent ? CircleDashed : CircleCheck}
        title={t(isAbsent ? "connect.waiting" : "connect.working")}
      >
        <p>{t("connect.handshake", { version: greeting.version, tools: greeting.tool_count })}</p>
        {lastCall && <LastCallLine {...lastCall} />}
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
        {isAbsent && !made && <p>{t("caution.not_found", { client: client.name })}</p>}
        {made?.cautions.map(wordsOf).map((words) => (
          <p key={words}>{words}</p>
        ))}
      </Notice>
      {!isAbsent && <FirstPrompt />}
    </>
  );
}
