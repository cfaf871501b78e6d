// The agents whose histories can be read. It stands apart from the profiles, which the hook loads.
import { history as claude } from './claude/history.ts';
import { history as codex } from './codex/history.ts';
import { history as copilot } from './copilot/history.ts';
import { history as gemini } from './gemini/history.ts';
import { history as opencode } from './opencode/history.ts';
import type { HistoryFormat } from './transcript.ts';
import { history as vscode } from './vscode/history.ts';

export const historyFormats: readonly HistoryFormat[] = [
  claude,
  codex,
  gemini,
  vscode,
  copilot,
  opencode,
];
