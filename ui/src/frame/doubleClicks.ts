// The first click of a double one often puts something else under the pointer: a delete button where
// Save was, or the next task's Approve. The second click was not meant for that.

const CONTROLS = "button, textarea, input, label, .choice, .editable-rendered";

let firstClicked: Element | null = null;

for (const type of ["mousedown", "click"] as const) {
  window.addEventListener(
    type,
    (event) => {
      const control = event.target instanceof Element ? event.target.closest(CONTROLS) : null;
      if (event.detail === 1 && type === "mousedown") firstClicked = control;
      if (event.detail < 2 || control === firstClicked) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}

export {};
