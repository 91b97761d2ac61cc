import { t } from "i18next";
import { Bot, Tag, Unplug, User, UserCheck, Users } from "lucide-react";
import type { Card } from "../backend";
import type { Choice } from "../commands/catalogue";
import { isOwnClaim } from "../components/Holder";
import { PriorityIcon } from "../components/icons";
import { PRIORITIES } from "../i18n/history";

const MOST_VALUES = 12;
const PERSON = "";
const NOBODY = "";

/** The values that a card has for each facet. */
const FACETS = {
  priority: (card: Card) => [card.priority ?? "medium"],
  kind: (card: Card) => (card.kind === null ? [] : [card.kind]),
  holder: ({ claim }: Card) =>
    claim ? [isOwnClaim(claim) ? PERSON : (claim.label ?? claim.handle)] : [],
  assignee: (card: Card) => [card.assignee ?? NOBODY],
  stopped: ({ claim }: Card) => (claim?.lapsed ? ["yes"] : []),
};

type Facet = keyof typeof FACETS;

const FACET_NAMES = {
  priority: "field.priority",
  kind: "field.type",
  holder: "task.holder",
  assignee: "field.assignee",
  stopped: "field.status",
} as const;

export interface Filter {
  text: string;
  /** A card must have one of the values chosen for each facet. */
  chosen: { facet: Facet; value: string }[];
}

export const NO_FILTER: Filter = { text: "", chosen: [] };

export const isFiltering = ({ text, chosen }: Filter) => text.trim() !== "" || chosen.length > 0;

export function filtered(cards: Card[], filter: Filter): Card[] {
  if (!isFiltering(filter)) return cards;
  const words = filter.text.toLowerCase().split(/\s+/);
  const facets = [...new Set(filter.chosen.map(({ facet }) => facet))];
  return cards.filter((card) => {
    const text = [card.id, card.name, card.kind, card.assignee, ...FACETS.holder(card)]
      .join(" ")
      .toLowerCase();
    const has = (facet: Facet) =>
      filter.chosen.some(
        (one) => one.facet === facet && FACETS[facet](card).some((value) => value === one.value),
      );
    return words.every((word) => text.includes(word)) && facets.every(has);
  });
}

/** The sections of the filter menu. */
export function filterChoices(
  cards: Card[],
  filter: Filter,
  change: (filter: Filter) => void,
): Choice[][] {
  const choice = (facet: Facet, value: string, label: string, icon: Choice["icon"]): Choice => {
    const others = filter.chosen.filter((one) => one.facet !== facet || one.value !== value);
    const isChecked = others.length < filter.chosen.length;
    const chosen = isChecked ? others : [...others, { facet, value }];
    return {
      id: `${facet}:${value}`,
      label,
      icon,
      isChecked,
      hint: t(FACET_NAMES[facet]),
      run: () => change({ ...filter, chosen }),
    };
  };
  const valuesOf = (facet: Facet) => {
    const chosen = filter.chosen.filter((one) => one.facet === facet).map(({ value }) => value);
    return [...new Set([...chosen, ...cards.flatMap<string>(FACETS[facet])])]
      .slice(0, MOST_VALUES)
      .sort();
  };
  const teammates = new Set(cards.map(({ claim }) => claim?.client === null && claim.person));
  const assignees = valuesOf("assignee");
  const hasAssignees =
    assignees.some((value) => value !== NOBODY) ||
    filter.chosen.some(({ facet }) => facet === "assignee");
  return [
    PRIORITIES.map((value) =>
      choice("priority", value, t(`priority.${value}`), <PriorityIcon priority={value} />),
    ),
    valuesOf("kind").map((value) => choice("kind", value, value, <Tag size={14} />)),
    [
      ...valuesOf("holder").map((value) =>
        value === PERSON
          ? choice("holder", value, t("claim.you"), <User size={14} />)
          : choice(
              "holder",
              value,
              value,
              teammates.has(value) ? <User size={14} /> : <Bot size={14} />,
            ),
      ),
      choice("stopped", "yes", t("board.stopped"), <Unplug size={14} />),
    ],
    (hasAssignees ? assignees : []).map((value) =>
      value === NOBODY
        ? choice("assignee", value, t("people.unassigned"), <Users size={14} />)
        : choice("assignee", value, value, <UserCheck size={14} />),
    ),
  ];
}
