import { Autocomplete } from "@base-ui/react/autocomplete";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { t } from "i18next";
import { Search } from "lucide-react";
import { useState } from "react";
import type { Choice } from "../commands/catalogue";
import { ChoiceLine, choose } from "./ChoiceLine";
import { Modal } from "./Modal";
import { openOverlay } from "./overlay";

/** Typing narrows a longer list down to what fits. */
const MOST_SHOWN = 80;

export interface Findings {
  choices: Choice[];
  note: string;
}

interface Props {
  question: string;
  choices: Choice[];
  search?: (typed: string) => Promise<Findings>;
}

/** Asks for one of `choices`, by typing or with the arrows. What `search` finds follows them. */
export function pick(question: string, choices: Choice[], search?: Props["search"]) {
  openOverlay(<Picker question={question} choices={choices} search={search} />);
}

/** Those that hold every word, and first those that start with what was typed. */
function matching(choices: Choice[], typed: string): Choice[] {
  const query = typed.trim().toLowerCase();
  const words = query.split(/\s+/);
  const found = choices.filter(({ label, hint = "" }) => {
    const text = `${label} ${hint}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const leads = ({ label, hint }: Choice) =>
    Number(label.toLowerCase().startsWith(query) || hint === query);
  return found.sort((a, b) => leads(b) - leads(a));
}

/** One search runs at a time: the first may have a whole store to index. */
function useFindings(typed: string, search: Props["search"]) {
  const [asked, setAsked] = useState("");
  const { data, isFetching } = useQuery({
    queryKey: ["findings", asked],
    queryFn: () => (asked && search ? search(asked) : null),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const wanted = search ? typed.trim() : "";
  if (wanted !== asked && !isFetching) setAsked(wanted);
  return { findings: wanted ? data : null, isSearching: wanted !== "" && isFetching };
}

function Picker({ question, choices, search }: Props) {
  const [typed, setTyped] = useState("");
  const { findings, isSearching } = useFindings(typed, search);
  const offered = matching(choices, typed);
  const isNew = (hit: Choice) => offered.every(({ id }) => id !== hit.id);
  const found = [...offered, ...(findings?.choices.filter(isNew) ?? [])];
  return (
    <Modal title={question} isBare>
      <Autocomplete.Root
        open
        inline
        items={found.slice(0, MOST_SHOWN)}
        filter={null}
        value={typed}
        onValueChange={(value, { reason }) => reason !== "item-press" && setTyped(value)}
        itemToStringValue={(choice: Choice) => choice.label}
        autoHighlight="always"
        keepHighlight
      >
        <div className="picker-query">
          <Search size={16} />
          <Autocomplete.Input aria-label={question} placeholder={question} spellCheck={false} />
        </div>
        <Autocomplete.List className="picker-list" aria-label={question}>
          {(choice: Choice) => (
            <Autocomplete.Item
              key={choice.id}
              className="choice"
              value={choice}
              disabled={Boolean(choice.refusal)}
              data-dangerous={choice.isDangerous}
              onClick={() => choose(choice)}
            >
              <ChoiceLine choice={choice} />
            </Autocomplete.Item>
          )}
        </Autocomplete.List>
        {found.length === 0 && (
          <p className="picker-note">{t(isSearching ? "search.searching" : "app.noMatch")}</p>
        )}
        {findings?.note && <p className="picker-note">{findings.note}</p>}
        {found.length > MOST_SHOWN && (
          <p className="picker-note">{t("app.typeForMore", { more: found.length - MOST_SHOWN })}</p>
        )}
      </Autocomplete.Root>
    </Modal>
  );
}
