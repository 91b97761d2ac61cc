import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { backend, type StoreListing } from "../backend";
import { Failed } from "../components/Placeholder";

export function FailedStore({ store, reload }: { store: StoreListing; reload: () => unknown }) {
  const { t } = useTranslation();
  const forget = useMutation({
    mutationFn: () => backend.forgetStore(store.folder),
    onSuccess: () => reload(),
  });
  const message = (forget.error ?? store.failure)?.message ?? "";
  return (
    <Failed title={t("board.storeFailed")} message={message} retry={reload}>
      {!store.is_default && (
        <button type="button" className="button quiet" onClick={() => forget.mutate()}>
          {t("board.forgetStore")}
        </button>
      )}
    </Failed>
  );
}
