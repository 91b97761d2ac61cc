import { t } from "i18next";
import { TriangleAlert, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Boundary } from "../components/Boundary";
import { Button } from "../components/Button";
import { IconButton } from "../components/buttons";
import { useSignal } from "../state/signal";
import { Modal } from "./Modal";
import { closeOverlay, overlay } from "./overlay";
import { currentToast, type Toast } from "./toast";
import "./overlays.css";

const BRIEFLY_MS = 6000;
const TO_BE_READ_MS = 12_000;

const dismiss = () => currentToast.set(null);

const inDialog = (message: ReactNode) => (
  <Modal title={t("crash.title")} isBare>
    {message}
  </Modal>
);

export function Overlays() {
  const [open, toast] = [useSignal(overlay), useSignal(currentToast)];
  return (
    <>
      <Boundary resetKey={open} back={closeOverlay} frame={inDialog}>
        {open}
      </Boundary>
      <div className="toasts" role="status" aria-live="polite">
        {toast && <ToastView toast={toast} />}
      </div>
    </>
  );
}

function ToastView({ toast }: { toast: Toast }) {
  const [isHeld, setIsHeld] = useState(false);
  useEffect(() => {
    if (isHeld) return;
    const timer = setTimeout(dismiss, toast.isError || toast.detail ? TO_BE_READ_MS : BRIEFLY_MS);
    return () => clearTimeout(timer);
  }, [toast, isHeld]);
  const { text, detail, isError, action } = toast;
  return (
    <div
      className="toast floating"
      data-error={isError}
      onPointerEnter={() => setIsHeld(true)}
      onPointerLeave={() => setIsHeld(false)}
    >
      {isError && <TriangleAlert size={16} />}
      <div className="fill">
        <p>{text}</p>
        {detail && <p className="toast-detail">{detail}</p>}
      </div>
      {action && <Button onClick={action.run}>{action.label}</Button>}
      <IconButton icon={X} label={t("app.dismiss")} onClick={dismiss} />
    </div>
  );
}
