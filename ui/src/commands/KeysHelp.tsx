import { t } from "i18next";
import { Keys } from "../components/Keys";
import { Modal } from "../overlays/Modal";
import { CATALOGUE, type Command, type CommandId, command, SECTIONS } from "./catalogue";
import "./help.css";

const MOVING = {
  arrows: ["←", "↑", "↓", "→"],
  open: ["enter"],
  extend: ["shift+↓"],
  send: ["mod+enter"],
};

function isCommandId(id: string): id is CommandId {
  return id in CATALOGUE;
}

export function KeysHelp() {
  const commands = Object.keys(CATALOGUE)
    .filter(isCommandId)
    .map((id) => command(id, () => {}));
  // Actions that share a key do the same thing in different places, and are listed once.
  const isFirstWithKey = ({ keys, section }: Command, at: number) =>
    commands.findIndex((other) => other.section === section && other.keys?.[0] === keys?.[0]) ===
    at;
  const line = (label: string, chords: string[]) => (
    <div key={label}>
      <dt>{label}</dt>
      <dd>
        {chords.map((chord) => (
          <Keys key={chord} chord={chord} />
        ))}
      </dd>
    </div>
  );
  return (
    <Modal title={t("command.keys")} isWide>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing to focus. */}
      <div className="keys-help" tabIndex={0}>
        <div>
          <section>
            <h3>{t("section.moving")}</h3>
            <dl>
              {(["arrows", "open", "extend", "send"] as const).map((id) =>
                line(t(`keys.${id}`), MOVING[id]),
              )}
            </dl>
          </section>
          {SECTIONS.map((section) => (
            <section key={section}>
              <h3>{t(`section.${section}`)}</h3>
              <dl>
                {commands
                  .filter(isFirstWithKey)
                  .map(
                    ({ label, keys, section: own }) =>
                      keys && own === section && line(label, keys.slice(0, 1)),
                  )}
              </dl>
            </section>
          ))}
        </div>
      </div>
    </Modal>
  );
}
