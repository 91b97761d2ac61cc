export const connect = {
  connect: {
    title: "Give Claude a plan it won’t forget",
    pitch:
      "Claude keeps its tasks, decisions and notes here, so any conversation picks up where the last one stopped.",
    install: "Install into Claude Desktop",
    installing: "Installing…",
    checking: "Checking the server…",
    quitTitle: "Quit Claude Desktop to finish",
    quitBody:
      "While it runs, it overwrites its settings. Quit it fully, from its tray or menu bar icon too. The change is then made by itself.",
    working: "Installed and working",
    handshake: "Version {{version}} answered with {{tools}} tools.",
    lastCall: "{{client}} connected {{when}}.",
    say: "Open Claude and say:",
    prompt:
      "Use Workflow Manager to plan a login page for my project, then work through the tasks.",
    copy: "Copy",
    copied: "Copied",
    backup: "Your earlier settings are kept in {{file}}",
    vanished:
      "The entry is gone from Claude Desktop’s settings. Quit Claude Desktop, then install again.",
    alsoFound: "Also found here:",
    allClients: "All clients",
  },
  client: {
    list: "Clients",
    state: {
      absent: "Not found",
      found: "Found",
      checking: "Checking…",
      working: "Working",
      broken: "Broken",
    },
    cost: "{{tools}} tools, about {{tokens}} tokens",
    version: "Version {{version}}",
    withHook: "Briefs each conversation",
    action: { install: "Install", repair: "Repair", change: "Change", remove: "Remove" },
    title: {
      install: "Install into {{client}}",
      repair: "Repair {{client}}",
      change: "Change {{client}}",
      remove: "Remove from {{client}}",
    },
    installed: "Installed into {{client}}",
    restart: "Restart it to see the tools.",
    removed: "Removed from {{client}}",
    plansKept: "Your plans are kept.",
    scope: "Where",
    forUser: "In every project",
    forProject: "In one project",
    project: "Project folder",
    chooseProject: "Choose the project’s folder to see the change.",
    dataFolder: "Data folder",
    tools: "Tools",
    set: { standard: "All", lean: "Lean" },
    setWithCost: "{{set}}: {{cost}}",
    hook: "Tell Claude about unfinished work",
    hookHint: "A hook adds a few lines when a conversation starts or is compacted.",
    unchanged: "No change",
    needsRepair: "{{client}} cannot reach your plans",
  },
  terminal: {
    title: "Terminal",
    name: "The workflow-manager command",
    offer: "Put it on the PATH, to use it in any terminal.",
    found: "It is on the PATH, at {{file}}",
    added: "It is on the PATH in new terminals.",
    adds: "Adds to {{place}}:",
    isIn: "In {{place}}:",
    userPath: "your Path variable",
    add: "Add to PATH",
  },
  problem: {
    title: "Not working yet",
    client_running: "{{client}} is running, and would overwrite the change. Quit it fully.",
    unreadable_config:
      "Line {{line}} of {{file}} cannot be read ({{detail}}). The file was left untouched. Correct that line, then install again.",
    file_access:
      "{{file}} cannot be used ({{detail}}). Check that it is there and that you may change it.",
    overwritten:
      "Another program rewrote {{file}} during the install. Quit the client, then install again.",
    no_handshake: "The server did not answer as it should: {{detail}}",
    vanished: "The entry is missing from {{file}}",
    points_nowhere: "The entry starts {{command}}, which is not there.",
    untrusted:
      "The entry runs “{{command}}”. It may have come with the project, so it was not tried.",
    store_gone: "The entry’s store in {{folder}} is missing. Reconnect its drive or move it back.",
    disabled: "The entry is switched off in {{file}}",
    unusable_store:
      "{{client}} cannot tell where the data folder {{folder}} is. Give its full path.",
    no_project_scope: "{{client}} has no settings for one project.",
    no_hook: "{{client}} cannot run the hook.",
    not_a_project: "“{{folder}}” is not a project’s folder. Give the full path of one.",
  },
  caution: {
    not_found: "{{client}} was not found here. The entry will be ready when it is installed.",
    in_project:
      "The entry holds a path of this computer, so keep it out of commits. {{client}} may ask you to trust the project.",
    predecessor_kept:
      "The data folder and environment come from the entry “{{name}}”, which stays. Remove it, or {{client}} will list each tool twice.",
    arguments_dropped: "Arguments that the server does not take are left out: {{arguments}}",
    unusable_store:
      "{{client}} cannot tell where the data folder {{folder}} is, so the server may not start.",
    newer_copy: "The installed server is of the newer version {{version}}, and stays.",
    not_ours: "The entry starts {{command}}, which no install put there, so it stays.",
  },
};
