import i18next from "i18next";
import type { Language } from "../backend";
import { isOneOf, remembered } from "../state/remembered";
import { en, type Strings } from "./en";
import { zh } from "./zh";

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: Strings };
  }
}

export const LANGUAGES = ["system", "en", "zh"] as const;
export const chosenLanguage = remembered("language", "system", isOneOf(LANGUAGES));

export function language(): Language {
  const chosen = chosenLanguage.get();
  if (chosen !== "system") return chosen;
  return navigator.language.toLowerCase().startsWith("zh") ? "zh" : "en";
}

/** The system's own variant of the language, for dates. WebKitGTK can report a bare "C". */
export function locale(): string {
  const isVariant = new RegExp(`^${language()}-[A-Za-z]+$`).test(navigator.language);
  return isVariant ? navigator.language : language();
}

function apply() {
  document.documentElement.lang = language() === "zh" ? "zh-Hans" : "en";
  void i18next.changeLanguage(language());
}

void i18next.init({
  resources: { en: { translation: en }, zh: { translation: zh } },
  // React escapes text itself.
  interpolation: { escapeValue: false },
});
apply();
chosenLanguage.subscribe(apply);
