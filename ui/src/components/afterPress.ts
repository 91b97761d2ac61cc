let isPressed = false;
const waiting: (() => void)[] = [];

window.addEventListener(
  "pointerdown",
  () => {
    isPressed = true;
  },
  { capture: true },
);

for (const type of ["pointerup", "pointercancel", "contextmenu", "keydown"]) {
  window.addEventListener(
    type,
    () => {
      isPressed = false;
      for (const run of waiting.splice(0)) setTimeout(run);
    },
    { capture: true },
  );
}

/** A field that closed as soon as a press left it would move what is being clicked from under the pointer. */
export function afterPress(run: () => void) {
  if (isPressed) waiting.push(run);
  else run();
}
