export const stores = {
  erasure: {
    unsent_one: "Your team never got this change, which will be lost",
    unsent_other: "Your team never got these {{count}} changes, which will be lost",
    more: "and {{more}} more",
    backups: "These backups hold it until you delete them",
    noBackups: "None of the store’s backups holds it.",
    where: "They are under {{store}}",
  },
};
