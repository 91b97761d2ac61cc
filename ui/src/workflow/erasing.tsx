import { t } from "i18next";
import { type Activity, backend, type Erasure } from "../backend";
import { refreshStore } from "../backend/live";
import { lastPartOf } from "../components/paths";
import { currentRoute } from "../frame/route";
import { sentenceOf } from "../i18n/history";
import { openForm } from "../overlays/form";
import { toast } from "../overlays/toast";
import { complain } from "../state/changes";
import { forgetDrafts } from "../state/drafts";
import type { Plan } from "./plan";

/** It asks first, being the one change that no Undo takes back. */
export async function erase({ ref }: Plan) {
  const ask = (erasure: Erasure) => {
    const { name, was_shared } = erasure;
    openForm({
      title: t("workflow.purgeTitle"),
      text: [t("workflow.purgeBody", { name }), was_shared && t("workflow.purgeShared")]
        .filter(Boolean)
        .join("\n\n"),
      fields: {},
      preview: () => <Consequences erasure={erasure} store={ref.store} />,
      action: t("workflow.purge"),
      isDangerous: true,
      submit: async () => {
        await backend.changeWorkflow(ref, { kind: "purge" });
        await refreshStore(ref.store);
      },
      after: () => {
        forgetDrafts(ref);
        currentRoute.set(null);
        toast({ text: t("workflow.purged", { name }) });
      },
    });
  };
  await backend.erasure(ref).then(ask, complain);
}

const told = ({ reverses, summary }: Activity) =>
  (reverses ? t(`activity.${reverses}Of`).trimStart() : "") + sentenceOf(summary);

function Consequences({ erasure, store }: { erasure: Erasure; store: string }) {
  const { unsent, unsent_count: count, backups } = erasure;
  return (
    <>
      {count > 0 && (
        <section className="erasure unsent">
          <p>{t("erasure.unsent", { count })}</p>
          <ul>
            {unsent.map((change) => (
              <li key={change.position}>{told(change)}</li>
            ))}
            {count > unsent.length && <li>{t("erasure.more", { more: count - unsent.length })}</li>}
          </ul>
        </section>
      )}
      <section className="erasure held">
        <p>{backups.length > 0 ? t("erasure.backups") : t("erasure.noBackups")}</p>
        <ul>
          {backups.map((file) => (
            <li key={file} title={file}>
              <code>{lastPartOf(file)}</code>
            </li>
          ))}
        </ul>
        {backups.length > 0 && <p className="field-hint">{t("erasure.where", { store })}</p>}
      </section>
    </>
  );
}
