import { t } from "i18next";
import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { Button } from "./Button";

const COPIED_MS = 2000;

export function CopyButton({ text, label = t("app.copy") }: { text: string; label?: string }) {
  const [isCopied, setIsCopied] = useState(false);
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    setIsCopied(true);
    setTimeout(() => setIsCopied(false), COPIED_MS);
  };
  return (
    <Button onClick={copy}>
      {isCopied ? <Check size={14} /> : <Copy size={14} />}
      {isCopied ? t("app.copied") : label}
    </Button>
  );
}
