import { changes } from "./changes";
import { frame } from "./frame";
import { plan } from "./plan";

export const zh = { ...frame, ...plan, ...changes };
