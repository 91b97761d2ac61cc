import { t } from "i18next";
import type { Choice } from "../commands/catalogue";
import { chosenLanguage, LANGUAGES } from "../i18n";
import { chosenTheme, THEMES } from "./theme";

export function themeChoices(): Choice[] {
  return THEMES.map((id) => ({
    id,
    label: t(`settings.${id}`),
    isChecked: id === chosenTheme.get(),
    run: () => chosenTheme.set(id),
  }));
}

export function languageChoices(): Choice[] {
  return LANGUAGES.map((id) => ({
    id,
    label: t(`settings.${id}`),
    isChecked: id === chosenLanguage.get(),
    run: () => chosenLanguage.set(id),
  }));
}
