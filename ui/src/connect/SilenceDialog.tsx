import { t } from "i18next";
import type { ClientListing, NotStarted } from "../backend";
import { Button } from "../components/Button";
import { CopyButton } from "../components/CopyButton";
import { Path } from "../components/Path";
import { Modal } from "../overlays/Modal";
import { openOverlay } from "../overlays/overlay";

/** Offered once a client has had time to start the server, and has not. */
export function SilenceButton({ client }: { client: ClientListing }) {
  const { silence } = client;
  if (!silence?.is_long) return null;
  const open = () => openOverlay(<SilenceDialog client={client} silence={silence} />);
  return (
    <Button data-action="why" onClick={open}>
      {t("silence.why")}
    </Button>
  );
}

function SilenceDialog({ client, silence }: { client: ClientListing; silence: NotStarted }) {
  const values = { client: client.name };
  return (
    <Modal title={t("silence.title", values)}>
      <ol className="form silence">
        <li>{t(client.place.project ? "silence.openProject" : "silence.restart", values)}</li>
        <li>
          {t("silence.log")}
          <div>
            <Path path={silence.log} />
            <CopyButton text={silence.log} />
          </div>
        </li>
        <li>
          {t("silence.written")}
          {silence.files.map((file) => (
            <div key={file}>
              <Path path={file} />
            </div>
          ))}
        </li>
        <li>
          {t("silence.entry", values)}
          <div>
            <pre>{silence.entry.trim()}</pre>
            <CopyButton text={silence.entry} />
          </div>
        </li>
      </ol>
    </Modal>
  );
}
