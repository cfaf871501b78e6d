// A shell command, sent to the built hook as Claude Code would send it. It is judged, never run.

export const bashEvent = (scratch, command) => ({
  session_id: 's',
  cwd: scratch.project,
  hook_event_name: 'PreToolUse',
  tool_name: 'Bash',
  tool_input: { command },
});

/** `answer` is `none`, `ask` or `deny`. */
export function ruling(scratch, command, env = {}) {
  const input = JSON.stringify(bashEvent(scratch, command));
  const { code, stdout, stderr } = scratch.run(['hook', 'claude'], { input, env });
  if (code !== 0) return { answer: 'deny', reason: stderr };

  const output = JSON.parse(stdout || '{}').hookSpecificOutput;
  return { answer: output?.permissionDecision ?? 'none', reason: output?.permissionDecisionReason };
}
