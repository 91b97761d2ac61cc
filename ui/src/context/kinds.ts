import { FileCode, type LucideIcon, PackageCheck, Ruler, Table2 } from "lucide-react";
import type { DocumentKind } from "../backend";

export const KINDS: DocumentKind[] = ["file", "table", "standard", "output"];

export const KIND_ICONS: Record<DocumentKind, LucideIcon> = {
  file: FileCode,
  table: Table2,
  standard: Ruler,
  output: PackageCheck,
};

/** The document on show. A new one has no name yet. */
export interface Picked {
  kind: DocumentKind;
  name: string | null;
}
