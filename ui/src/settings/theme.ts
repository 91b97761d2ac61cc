import { backend } from "../backend";
import { isOneOf, remembered } from "../state/remembered";

export const THEMES = ["system", "light", "dark"] as const;
export const chosenTheme = remembered("theme", "system", isOneOf(THEMES));

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function paint() {
  const chosen = chosenTheme.get();
  document.documentElement.dataset.theme =
    chosen === "system" ? (systemIsDark.matches ? "dark" : "light") : chosen;
}

function apply() {
  paint();
  void backend.setFrameTheme(chosenTheme.get());
}

// A frame that was never told a theme follows the system by itself.
if (chosenTheme.get() === "system") paint();
else apply();
chosenTheme.subscribe(apply);
systemIsDark.addEventListener("change", paint);
