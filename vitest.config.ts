import { defineConfig } from "vitest/config";

/** The tour of every view and dialog, and the main flows. */
const ALSO_IN_CHROMIUM = "{accessibility,board,changes,crashes,graph,install,sharing}";

export default defineConfig({
  test: {
    // Windows share one display, and so one keyboard focus.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000, interval: 100 } },
    projects: [
      { extends: true, test: { name: "main", include: ["{ui,scripts}/**/*.test.ts"] } },
      {
        extends: true,
        test: {
          name: "chromium",
          include: [`ui/e2e/${ALSO_IN_CHROMIUM}.window.test.ts`],
          env: { WORKFLOW_WEBVIEW: "chromium" },
        },
      },
    ],
  },
});
