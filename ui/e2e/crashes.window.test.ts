import { expect } from "vitest";
import { showPlan, test, texts } from "./fixtures";
import { IN_CHROMIUM } from "./window";

/** The page throws when it next draws an element of this class. */
function breakDrawingOf(app, name) {
  return app.browser.execute((broken) => {
    const { setAttribute } = Element.prototype;
    Element.prototype.setAttribute = function (attribute, value) {
      if (attribute !== "class" || !value.split(" ").includes(broken))
        return setAttribute.call(this, attribute, value);
      throw new Error(`Cannot draw ${broken}`);
    };
    navigator.clipboard.writeText = async (text) => {
      window.copied = text;
    };
  }, name);
}

test.for([
  { part: "graph", opens: '[data-tab="graph"]', stays: ".workflow-header", back: ".card" },
  { part: "task-name", opens: ".card", stays: ".card", back: "main:not(:has(.task-panel))" },
  {
    part: "settings",
    opens: ".sidebar footer > :last-child",
    stays: ".sidebar",
    back: "h1=Needs you",
  },
  {
    part: "import-formats",
    opens: ".sidebar-caption .button",
    stays: ".card",
    back: "body:not(:has(.modal))",
  },
])(
  "a fault in drawing $part spares the rest, and has details and a way back",
  async ({ part, opens, stays, back }, { app, agent }) => {
    await showPlan(app, agent, ["One"]);
    await breakDrawingOf(app, part);
    await app.click(opens);
    await texts(app, ".crash").toEqual([`Error: Cannot draw ${part}`]);
    await app.waitFor(stays);
    await app.click("button=Copy details");
    expect(await app.browser.execute(() => window.copied)).toMatch(/Cannot draw .*Mozilla/s);
    await app.click('[data-action="back"]');
    await app.waitFor(back);
    expect(await app.texts(".crash")).toEqual([]);
    if (IN_CHROMIUM) expect(String(await app.takeErrors())).toContain("Cannot draw");
  },
);
