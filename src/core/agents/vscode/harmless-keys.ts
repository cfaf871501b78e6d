// The keys of VS Code's settings that neither grant nor run anything, with all below them.

/** Those whose names could be taken for a grant. Any other name passes anyway. */
const CHAT = `
  chat.commandCenter chat.notifyWindowOnConfirmation chat.allowAnonymousAccess
  github.copilot.chat.copilotDebugCommand
  chat.agent.thinking chat.tools.terminal.outputLocation
  chat.tools.terminal.simpleCollapsible chat.tools.terminal.preventShellHistory
  chat.editing.confirmEditRequestRemoval chat.editing.confirmEditRequestRetry
  chat.mcp.gallery.enabled github.copilot.chat.agent.runTasks`;

export const HARMLESS = CHAT;
