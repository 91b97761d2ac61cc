import { useMutation, useQuery } from "@tanstack/react-query";
import { t } from "i18next";
import { SquareTerminal } from "lucide-react";
import { backend } from "../backend";
import { Button } from "../components/Button";
import { Problem } from "../components/notices";
import { explain } from "../i18n/explain";

export function TerminalCard() {
  const path = useQuery({ queryKey: ["search-path"], queryFn: backend.searchPath, staleTime: 0 });
  const change = useMutation({
    mutationFn: (isWanted: boolean) => backend.setSearchPath(isWanted),
    onSettled: () => path.refetch(),
  });
  const [error, now] = [change.error ?? path.error, path.data];
  const place = now?.file ?? t("terminal.userPath");
  return (
    <div className="settings-card">
      <div className="setting terminal">
        <SquareTerminal size={16} className="muted" />
        <div className="fill">
          <h3>{t("terminal.name")}</h3>
          {now?.found && <p className="field-hint">{t("terminal.found", { file: now.found })}</p>}
          {now && !now.found && (
            <>
              <p className="field-hint">
                {t(now.is_added ? "terminal.added" : "terminal.offer")}{" "}
                {t(now.is_added ? "terminal.isIn" : "terminal.adds", { place })}
              </p>
              <code className="muted">{now.addition}</code>
            </>
          )}
          {error && <Problem text={explain(error)} />}
        </div>
        {now && !now.found && (
          <Button onClick={() => change.mutate(!now.is_added)}>
            {t(now.is_added ? "client.action.remove" : "terminal.add")}
          </Button>
        )}
      </div>
    </div>
  );
}
