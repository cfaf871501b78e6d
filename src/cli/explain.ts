import { agentById, agents } from '../core/agents/index.ts';
import { contextOf } from '../core/audit/auditor.ts';
import { explain as explainAction } from '../core/audit/explain.ts';
import type { Action } from '../core/model/action.ts';
import { explanationJson } from '../core/reports/json.ts';
import { explanationText } from '../core/reports/text.ts';
import { UserError } from '../workspace/errors.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { checkSettings, projectFor } from './report.ts';
import { wantsJson } from './result.ts';
import { print, wantsColour } from './terminal.ts';
import { tellUnread } from './unread.ts';

export const explain: Command = {
  name: 'explain',
  summary: "Show an action's risk, and what each agent would decide here",
  flags: {
    shell: { value: 'CMD', help: 'A command line' },
    read: { value: 'PATH', help: 'Reading a file' },
    edit: { value: 'PATH', help: 'Editing a file' },
    fetch: { value: 'URL', help: 'Fetching a page' },
    mcp: { value: 'SERVER', help: 'Calling a tool of this MCP server' },
    tool: { value: 'TOOL', help: 'The tool, with --mcp' },
    agent: {
      value: 'ID',
      choices: agents.map(({ id }) => id),
      help: 'Only this agent, such as claude, codex, gemini, vscode or copilot',
    },
    ...TEXT_OR_JSON,
  },
  run(input) {
    const action = actionIn(input);
    const agent = agentById(input.value('agent') ?? '');
    if (agent && !agent.actions.includes(action.kind)) {
      throw new UserError(
        `For ${agent.name}, Grantwatch can only tell about --${agent.actions.join(', --')}.`,
      );
    }
    const project = projectFor(input);
    const sources = project.read();
    const context = contextOf({ context: project.context, sources });
    checkSettings({ sources, place: context });
    const explanation = explainAction(action, sources, context, agent);
    tellUnread(
      sources.filter((source) => !agent || source.isFolder === true || source.agent === agent),
      context,
      'What it holds could change the answer.',
    );
    print(
      wantsJson(input) ? explanationJson(explanation) : explanationText(explanation, wantsColour()),
    );
    return 0;
  },
};

function actionIn(input: Input): Action {
  const [kind, ...others] = (['shell', 'read', 'edit', 'fetch', 'mcp'] as const).filter((each) =>
    input.has(each),
  );
  if (!kind || others.length > 0) {
    throw new UserError(
      'explain needs one action: --shell=CMD, --read=PATH, --edit=PATH, --fetch=URL, or --mcp SERVER --tool TOOL.',
    );
  }
  const [value = '', tool] = [input.value(kind), input.value('tool')];
  if (value.trim() === '') throw new UserError(`--${kind} needs a value.`);
  if ((kind === 'mcp') !== (tool !== undefined)) {
    throw new UserError('--mcp and --tool go together.');
  }
  if (kind === 'fetch' && !URL.canParse(value)) {
    throw new UserError(`--fetch needs a whole URL, such as https://${value}`);
  }
  return kind === 'shell'
    ? { kind, command: value }
    : kind === 'fetch'
      ? { kind, url: value }
      : kind === 'mcp'
        ? { kind, server: value, tool: tool ?? '' }
        : { kind, path: value };
}
