// The keys of Gemini CLI's settings that neither grant nor run anything, with all below them.

/** How it looks and takes keys. */
const DISPLAY = `
  ui output ide general.preferredEditor general.openEditorInNewWindow general.vimMode
  general.devtools general.enableNotifications general.notificationMethod
  general.topicUpdateNarration tools.shell.showColor hooksConfig.notifications
  experimental.voiceMode experimental.voice experimental.useOSC52Paste experimental.useOSC52Copy
  experimental.topicUpdateNarration`;

/** Which model works, and what it is told. */
const MODEL = `
  model modelConfigs billing contextManagement useWriteTodos general.plan general.retryFetchErrors
  general.maxAttempts context.fileName context.importFormat context.includeDirectoryTree
  context.discoveryMaxDirs context.memoryBoundaryMarkers context.loadMemoryFromIncludeDirectories
  context.fileFiltering.enableFileWatcher context.fileFiltering.enableRecursiveFileSearch
  context.fileFiltering.enableFuzzySearch tools.truncateToolOutputThreshold
  tools.disableLLMCorrection tools.shell.enableShellOutputEfficiency agents.overrides
  agents.browser.visualModel experimental.gemma experimental.modelSteering
  experimental.dynamicModelConfiguration experimental.gemmaModelRouter.enabled
  experimental.gemmaModelRouter.classifier.model experimental.stressTestProfile
  experimental.generalistProfile experimental.powerUserProfile experimental.contextManagement
  experimental.autoMemory`;

/** Features whose calls the policies still decide. */
const FEATURES = `
  tools.useRipgrep tools.shell.enableInteractiveShell tools.shell.backgroundCompletionBehavior
  tools.shell.inactivityTimeout agents.browser.headless agents.browser.disableUserInput
  agents.browser.maxActionsPerTask skills experimental.adk experimental.enableAgents
  experimental.worktrees experimental.taskTracker experimental.directWebFetch
  experimental.extensionManagement experimental.extensionConfig experimental.extensionRegistry
  experimental.extensionReloading`;

/** Updates, logins and logs. */
const UPKEEP = `
  $schema privacy security.auth general.enableAutoUpdate general.enableAutoUpdateNotification
  general.checkpointing general.sessionRetention general.debugKeystrokeLogging
  general.logRagSnippets advanced.autoConfigureMemory advanced.dnsResolutionOrder
  advanced.bugCommand extensions.workspacesWithMigrationNudge telemetry.enabled telemetry.traces
  telemetry.target telemetry.otlpProtocol telemetry.otlpHeaders telemetry.outfile
  telemetry.useCollector telemetry.useCliAuth`;

/** Gemini CLI takes these from an organisation's server alone, and from no file. */
const REMOTE_ONLY = `
  admin`;

export const HARMLESS = DISPLAY + MODEL + FEATURES + UPKEEP + REMOTE_ONLY;
