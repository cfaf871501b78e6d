// The keys of Claude Code's settings that neither grant nor run anything, with all below them.

/** How it looks, sounds and takes keys. */
const DISPLAY = `
  theme tui viewMode defaultView verbose language outputStyle editorMode keybindingFlavor
  vimInsertModeRemaps spinnerTipsEnabled spinnerVerbs spinnerTipsOverride
  syntaxHighlightingDisabled maxProseWidth spellcheck terminalTitleFromRename
  terminalProgressBarEnabled prefersReducedMotion timeFormat timeZone showThinkingSummaries
  showTurnDuration showMessageTimestamps showClearContextOnPlanAccept autoScrollEnabled
  wheelScrollAccelerationEnabled axScreenReader voice voiceEnabled promptSuggestionEnabled
  emojiCompletionEnabled companyAnnouncements prUrlTemplate footerLinksRegexes
  preferredNotifChannel inputNeededNotifEnabled agentPushNotifEnabled feedbackSurveyRate
  feedbackDrafts pluginTrustMessage pluginSuggestionMarketplaces bashEditDiffEnabled
  respectGitignore todoFeatureEnabled teammateMode`;

/** Which model works, how hard, and what it is told. */
const MODEL = `
  model fallbackModel availableModels enforceAvailableModels availableModelsMatch deniedModels
  modelOverrides modelPicker modelPricing modelSettings advisorModel alwaysThinkingEnabled
  effortLevel lockedEffortLevel maxEffortLevel ultracode fastMode fastModePerSessionOptIn
  switchModelsOnFlag promptCacheTtl subagentPromptCacheTtl autoCompactEnabled autoCompactWindow
  precomputeCompactionEnabled idleCompaction autoContinueAtUsageLimit claudeMd claudeMdExcludes
  autoMemoryEnabled autoMemoryDirectory autoDreamEnabled includeGitInstructions
  includeCoAuthoredBy attribution attributionProject attributionProjectPolicy
  skillListingMaxDescChars skillListingBudgetFraction bashOutputMaxChars taskOutputMaxChars
  respondToBashCommands disableReplyCheck`;

/** Features whose calls the permission rules still decide. */
const FEATURES = `
  skillOverrides disableBundledSkills disableAgentView disableWorkflows enableWorkflows
  workflowSizeGuideline workflowKeywordTriggerEnabled disableArtifact enableArtifact worktree
  defaultShell disableWindowsBashCommandSplit askUserQuestionTimeout dialogExpiry daemonColdStart
  remote sshConfigs disableDeepLinkRegistration pluginConfigs prependPlugins appendPlugins`;

/** Updates, logins, stored files and the order of managed sources. */
const UPKEEP = `
  $schema cleanupPeriodDays desktopSessionCleanupPeriodDays plansDirectory
  fileCheckpointingEnabled autoUpdatesChannel minimumVersion requiredMinimumVersion
  requiredMaximumVersion forceLoginMethod forceLoginOrgUUID gatewayInternalNetworks
  inferenceIdpOidc forceRemoteSettingsRefresh wslInheritsWindowsSettings parentSettingsBehavior
  managedSourcesBehavior desktopMcpServersListScope sandbox.credentials.awsPairs
  sandbox.network.tlsTerminate.caCertPath sandbox.network.tlsTerminate.caKeyPath
  sandbox.network.tlsTerminate.onlyWhereNeeded`;

/** Claude Code takes these from `--settings` alone, and from no file that it finds. */
const FLAG_ONLY = `
  permissions.blockReadsExemptPaths permissions.workingDirectoriesAsGiven
  permissions.workingDirectoriesExclude`;

export const HARMLESS = DISPLAY + MODEL + FEATURES + UPKEEP + FLAG_ONLY;
