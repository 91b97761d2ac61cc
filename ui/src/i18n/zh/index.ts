import { changes } from "./changes";
import { frame } from "./frame";
import { library } from "./library";
import { plan } from "./plan";
import { planning } from "./planning";

export const zh = { ...frame, ...plan, ...changes, ...library, ...planning };
