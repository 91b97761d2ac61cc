// A webview offers Reload and Back, which have no meaning here and would end what is under way.
import { chordOf, isTyping } from "../commands/keys";

const RELOADS = ["f5", "mod+r", "mod+shift+r", "mod+f5"];

window.addEventListener("keydown", (event) => {
  if (RELOADS.includes(chordOf(event))) event.preventDefault();
});

window.addEventListener("contextmenu", (event) => {
  const isOnText = isTyping(event.target) || getSelection()?.isCollapsed === false;
  if (!isOnText && import.meta.env.PROD) event.preventDefault();
});
