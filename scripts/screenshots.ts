// Retakes the README's pictures. Given a folder, it fills that instead with every view, in each
// theme, language and size, for a look after a change to the UI.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Agent } from "../ui/e2e/agent";
import { ScratchHome } from "../ui/e2e/scratch";
import { tour } from "../ui/e2e/tour";
import { AppWindow } from "../ui/e2e/window";

const SETTLING_MS = 300;

const LOOKS = (["light", "dark"] as const).flatMap((theme) =>
  (["en", "zh"] as const).flatMap((language) =>
    [
      { width: 1440, height: 900 },
      { width: 900, height: 600 },
    ].map((size) => ({ theme, language, ...size, name: `${theme}-${language}-${size.width}` })),
  ),
);

const README_PICTURES: Partial<Record<string, string>> = {
  panel: "docs/images/board.png",
  "changes-comment": "docs/images/changes.png",
  graph: "docs/images/graph.png",
  run: "docs/images/run.png",
};

async function shoot(look: (typeof LOOKS)[number], fileFor: (stop: string) => string | undefined) {
  const home = new ScratchHome();
  home.writeClaudeConfig("{}");
  const app = await AppWindow.open(home, {
    GTK_THEME: `Adwaita:${look.theme}`,
    ...(look.language === "zh" && home.chineseLocale()),
  });
  const agent = await Agent.start(home);
  try {
    await app.resize(look.width, look.height);
    await tour({ app, agent, home }, async (stop) => {
      const file = fileFor(stop);
      if (!file) return;
      await app.browser.pause(SETTLING_MS);
      await app.screenshot(file);
    });
  } catch (error) {
    const file = fileFor("failure");
    if (file) await app.screenshot(file);
    throw error;
  } finally {
    await agent.close();
    await app.close();
    home.remove();
  }
}

const [folder, ...wanted] = process.argv.slice(2);
if (folder) {
  mkdirSync(folder, { recursive: true });
  for (const look of LOOKS.filter(
    ({ name }) => wanted.length === 0 || wanted.some((part) => name.includes(part)),
  ))
    await shoot(look, (stop) => join(folder, `${look.name}-${stop}.png`));
} else if (LOOKS[0]) {
  await shoot(LOOKS[0], (stop) => README_PICTURES[stop]);
}
