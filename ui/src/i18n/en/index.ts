import { changes } from "./changes";
import { connect } from "./connect";
import { evidence } from "./evidence";
import { frame } from "./frame";
import { library } from "./library";
import { plan } from "./plan";
import { planning } from "./planning";
import { run } from "./run";
import { sharing } from "./sharing";
import { stores } from "./stores";
import { transfer } from "./transfer";

export const en = {
  ...frame,
  ...connect,
  ...plan,
  ...changes,
  ...evidence,
  ...library,
  ...planning,
  ...run,
  ...sharing,
  ...stores,
  ...transfer,
};

export type Strings = typeof en;
