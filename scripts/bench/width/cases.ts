// Every row of the width section, in running order.
import { COMMAND_CASES } from "./commands";
import { WINDOW_CASES } from "./queries";
import { TOOL_CASES } from "./tools";

export const CASES = [...TOOL_CASES, ...COMMAND_CASES, ...WINDOW_CASES];
