import { t } from "i18next";
import { Database } from "lucide-react";
import { useId } from "react";
import { backend, type StoreListing, type StoreSettings } from "../backend";
import { useStoreSettings } from "../backend/queries";
import { type Choice, command } from "../commands/catalogue";
import { Button } from "../components/Button";
import { CommandButton } from "../components/buttons";
import { EditableText } from "../components/EditableText";
import { Problem } from "../components/notices";
import { lastPartOf } from "../components/paths";
import { appCommands } from "../frame/commands";
import { explainFailure } from "../i18n/explain";
import { save } from "../state/changes";
import { useSignal } from "../state/signal";
import { exportStore } from "../transfer/exporting";
import { Backups } from "./Backups";
import { languageChoices, themeChoices } from "./choices";
import { forgetStore } from "./stores";
import { chosenTheme } from "./theme";
import "./settings.css";

export function SettingsView({ stores }: { stores: StoreListing[] }) {
  useSignal(chosenTheme);
  const { addStore, keys } = appCommands(stores);
  return (
    <div className="page">
      <header className="bar-header">
        <h1 className="fill">{t("settings.title")}</h1>
        <CommandButton command={keys} look="quiet" />
      </header>
      <div className="settings">
        <header>
          <h2>{t("settings.appearance")}</h2>
        </header>
        <div className="settings-card">
          <Segments label={t("settings.language")} choices={languageChoices()} />
          <Segments label={t("settings.theme")} choices={themeChoices()} />
        </div>
        <header>
          <h2>{t("settings.stores")}</h2>
          <CommandButton command={addStore} look="quiet" />
        </header>
        {stores.map((store) => (
          <StoreCard key={store.folder} store={store} />
        ))}
      </div>
    </div>
  );
}

function Segments({ label, choices }: { label: string; choices: Choice[] }) {
  const name = useId();
  return (
    <div className="setting" role="radiogroup" aria-label={label}>
      <span className="setting-name fill">{label}</span>
      <div className="segments">
        {choices.map(({ id, label, isChecked, run }) => (
          <label key={id} data-choice={id}>
            <input type="radio" name={name} checked={isChecked} onChange={run} />
            {label}
          </label>
        ))}
      </div>
    </div>
  );
}

function StoreCard({ store }: { store: StoreListing }) {
  const { folder, is_default, failure, workflows } = store;
  return (
    <section className="settings-card">
      <div className="setting">
        <Database size={16} className="muted" />
        <div className="fill">
          <h3>
            {is_default ? t("store.default") : lastPartOf(folder)}
            {!failure && (
              <span className="count">{t("store.workflows", { count: workflows.length })}</span>
            )}
          </h3>
          <code className="muted">{folder}</code>
          {failure && <Problem text={explainFailure(failure)} />}
        </div>
        {workflows.length > 0 && (
          <CommandButton
            command={command("exportEverything", () => exportStore(folder))}
            look="compact"
          />
        )}
        {!is_default && (
          <Button look="quiet" onClick={() => forgetStore(folder)}>
            {t("store.forget")}
          </Button>
        )}
      </div>
      {!failure && <Setting store={folder} name="lease_minutes" />}
      {!failure && <Setting store={folder} name="sync_seconds" />}
      {!failure && <Setting store={folder} name="backups_kept" />}
      <Backups store={store} />
    </section>
  );
}

function Setting({ store, name }: { store: string; name: keyof StoreSettings }) {
  const { data } = useStoreSettings(store);
  return (
    <div className="setting">
      <div className="fill">
        <span className="setting-name">{t(`field.${name}`)}</span>
        <p className="field-hint">{t(`settings.${name}`)}</p>
      </div>
      {data && (
        <EditableText
          className="setting-number"
          draftKey={`${store}\n${name}`}
          label={t(`field.${name}`)}
          value={data[name]}
          asText={String}
          save={(text) => save(store, backend.changeSetting(store, name, text))}
        />
      )}
    </div>
  );
}
