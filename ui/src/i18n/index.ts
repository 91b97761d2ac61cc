import i18next from "i18next";
import { initReactI18next } from "react-i18next";
import type { Language } from "../backend";
import { en, type Strings } from "./en";
import { zh } from "./zh";

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: Strings };
  }
}

export const language: Language = navigator.language.toLowerCase().startsWith("zh") ? "zh" : "en";

/** The system's own variant of the language, for dates. WebKitGTK can report a bare "C". */
export const locale = new RegExp(`^${language}-[A-Za-z]+$`).test(navigator.language)
  ? navigator.language
  : language;

document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";

void i18next.use(initReactI18next).init({
  lng: language,
  resources: { en: { translation: en }, zh: { translation: zh } },
  // React escapes text itself.
  interpolation: { escapeValue: false },
});
