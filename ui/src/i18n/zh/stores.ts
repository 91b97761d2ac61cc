import type { stores as english } from "../en/stores";

export const stores: typeof english = {
  erasure: {
    unsent_one: "以下更改尚未发送给团队，将会丢失",
    unsent_other: "以下 {{count}} 项更改尚未发送给团队，将会丢失",
    more: "另有 {{more}} 项",
    backups: "在你删除之前，以下备份仍保留着它",
    noBackups: "此数据库的备份中都没有它。",
    where: "它们位于 {{store}} 之下",
  },
};
