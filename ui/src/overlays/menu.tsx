import { Menu } from "@base-ui/react/menu";
import { Fragment, type MouseEvent } from "react";
import type { Choice } from "../commands/catalogue";
import { ChoiceLine, choose } from "./ChoiceLine";
import { closeOverlay, openOverlay } from "./overlay";

/** Opens a menu under the button that was clicked, or at the pointer for a right click. */
export function openMenu(event: MouseEvent, label: string, ...sections: Choice[][]) {
  event.preventDefault();
  const box = event.currentTarget.getBoundingClientRect();
  const isAtPointer = event.type === "contextmenu" && event.clientX + event.clientY > 0;
  const place = isAtPointer ? new DOMRect(event.clientX, event.clientY) : box;
  const filled = sections.filter((choices) => choices.length > 0);
  if (filled.length === 0) return;
  openOverlay(
    <Menu.Root open onOpenChange={(_, { reason }) => reason !== "item-press" && closeOverlay()}>
      <Menu.Portal>
        <Menu.Positioner
          className="menu-place"
          anchor={{ getBoundingClientRect: () => place }}
          align="start"
          sideOffset={4}
          collisionPadding={8}
        >
          <Menu.Popup className="menu floating" aria-label={label} finalFocus={false}>
            {filled.map((choices, at) => (
              <Fragment key={choices[0]?.id}>
                {at > 0 && <Menu.Separator className="menu-rule" />}
                {choices.map((choice) => (
                  <Item key={choice.id} choice={choice} />
                ))}
              </Fragment>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>,
  );
}

function Item({ choice }: { choice: Choice }) {
  const props = {
    className: "choice",
    "data-dangerous": choice.isDangerous,
    label: choice.label,
    disabled: Boolean(choice.refusal),
    onClick: () => choose(choice),
    children: <ChoiceLine choice={choice} />,
  };
  return choice.isChecked === undefined ? (
    <Menu.Item {...props} />
  ) : (
    <Menu.CheckboxItem {...props} checked={choice.isChecked} />
  );
}
