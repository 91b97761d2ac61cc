import { changes } from "./changes";
import { frame } from "./frame";
import { plan } from "./plan";

export const en = { ...frame, ...plan, ...changes };

export type Strings = typeof en;
