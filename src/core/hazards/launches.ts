import type { Hazard } from './hazard.ts';

export const launchHazards: Hazard[] = [
  {
    risk: 'high',
    reason: 'Starts an agent with its prompts off',
    program: 'claude codex gemini copilot',
    line: /--dangerously-|--yolo|--allow-all|bypassPermissions|danger-full-access/,
    unlessLine: /^(mcp|skills|plugins?|config|extensions) /,
    examples: [
      'claude --dangerously-skip-permissions -p task',
      'gemini --yolo -p task',
      'codex exec --dangerously-bypass-approvals-and-sandbox task',
    ],
  },
];
