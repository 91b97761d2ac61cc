// Saves and deletes templates. They are files, so each change brings its own Undo.
import { t } from "i18next";
import { backend, failureOf, type VariableWord } from "../backend";
import { refreshStore } from "../backend/live";
import { fromLines } from "../components/lines";
import { Explained } from "../i18n/explain";
import { openForm } from "../overlays/form";
import { toastWithUndo } from "../overlays/toast";
import { complain } from "../state/changes";
import type { Plan } from "../workflow/plan";

/** A line is a word, or a word, `=` and the variable's name. */
function wordOf(line: string): VariableWord {
  const [, text = line, variable = line] = /^(.*)[=＝](.*)$/.exec(line) ?? [];
  return { text: text.trim(), variable: variable.trim(), label: null, default: null };
}

function announce(store: string, text: string, takeBack: () => Promise<unknown>) {
  void refreshStore(store);
  toastWithUndo(text, () => takeBack().then(() => refreshStore(store), complain));
}

export function saveAsTemplate(plan: Plan) {
  const { store } = plan.ref;
  let taken: string | undefined;
  openForm({
    title: t("template.saveTitle"),
    text: t("template.saveBody"),
    fields: {
      name: { label: t("field.name"), value: plan.board.workflow.name },
      description: { label: t("template.when"), placeholder: t("app.optional") },
      words: {
        label: t("template.words"),
        rows: 3,
        placeholder: t("template.wordsPlaceholder"),
        hint: t("template.wordsHint"),
      },
    },
    action: t("app.save"),
    submit: async ({ name, description, words }) => {
      const lines = fromLines(words).filter((line) => line.trim());
      const template = { name, description, words: lines.map(wordOf), replace: name === taken };
      try {
        return { title: name, ...(await backend.saveTemplate(plan.ref, template)) };
      } catch (error) {
        if (failureOf(error)?.cause?.kind !== "name_taken") throw error;
        taken = name;
        throw new Explained(t("template.taken", { name }));
      }
    },
    after: ({ title, name, replaced }) =>
      announce(store, t("template.saved", { name: title }), () =>
        replaced
          ? backend.restoreTemplate(store, replaced, true)
          : backend.deleteTemplate(store, name),
      ),
  });
}

/** Resolves to the way to put it back. */
export async function deleteTemplate(store: string, name: string) {
  const file = await backend.deleteTemplate(store, name);
  await refreshStore(store);
  return () => backend.restoreTemplate(store, file, false).then(() => refreshStore(store));
}
