// The keys of Copilot CLI's settings that neither grant nor run anything, with all below them.

/** How it looks, sounds and takes keys. */
const DISPLAY = `
  mouse banner bannerStyle showTipsOnStartup beep beepOnSchedule notifications taskbarPresence
  compactPaste copyOnSelect renderMarkdown renderHexColors inlineImages inlineImageLiveWindow
  scrollbar pinnedPrompts sidebar screenReader theme stream streamerMode footer tabs
  updateTerminalTitle terminalProgress terminalNotifications editorMode companyAnnouncements voice
  transcriptView showReasoning showTimestamps showToolDurations shellShortcut respectGitignore ide`;

/** Which model works, and what it is told. */
const MODEL = `
  model modelProviderId autoTier effortLevel contextTier planModel planModelProviderId
  planEffortLevel planContextTier continueOnAutoMode memory toolSearch contextManagementTools
  dynamicRetrieval includeCoAuthoredBy`;

/** Features whose calls the permissions still decide. */
const FEATURES = `
  askUser builtInAgents customAgents subagents workflows imageGeneration imageGenerationWatermark
  stayInAutopilot worktreeBaseRef worktreePathTemplate mergeStrategy ignoredSkillsLocations
  githubMcpInsiders experimental enabledFeatureFlags feature_flags`;

/** Updates, logins, logs, and what Copilot CLI sets by itself. */
const UPKEEP = `
  $schema autoUpdate autoUpdatesChannel keepAlive commandHistoryMaxSize logLevel
  proxyKerberosServicePrincipal sandbox.managedMcpRoutingLocked sandbox.managedLspRoutingLocked
  sandbox.userPolicy.filesystem.clearPolicyOnExit sandbox.userPolicy.network.proxy.username
  sandbox.userPolicy.network.proxy.password`;

export const HARMLESS = DISPLAY + MODEL + FEATURES + UPKEEP;
