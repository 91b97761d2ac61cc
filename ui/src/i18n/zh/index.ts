import { changes } from "./changes";
import { connect } from "./connect";
import { frame } from "./frame";
import { library } from "./library";
import { plan } from "./plan";
import { planning } from "./planning";

export const zh = { ...frame, ...connect, ...plan, ...changes, ...library, ...planning };
