import { changes } from "./changes";
import { frame } from "./frame";
import { library } from "./library";
import { plan } from "./plan";
import { planning } from "./planning";

export const en = { ...frame, ...plan, ...changes, ...library, ...planning };

export type Strings = typeof en;
