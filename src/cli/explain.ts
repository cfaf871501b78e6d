import { explain } from '../app/explain.ts';
import { checkSettings } from '../app/unread.ts';
import { agentById, agents } from '../core/agents/index.ts';
import type { Action } from '../core/model/action.ts';
import type { Agent } from '../core/model/agent.ts';
import { isUnknown } from '../core/model/source.ts';
import { explanationJson } from '../core/reports/json.ts';
import { explanationText } from '../core/reports/text.ts';
import { UserError } from '../workspace/errors.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { projectFor } from './report.ts';
import { wantsJson } from './result.ts';
import { print, wantsColour } from './terminal.ts';
import { tellUnread } from './unread.ts';

const KINDS = ['shell', 'read', 'edit', 'fetch', 'mcp'] as const;
const measuredIds = agents.filter(({ version }) => version).map(({ id }) => id);

export const explainCommand: Command = {
  name: 'explain',
  summary: "Show an action's risk, and what each agent would decide here",
  doing: 'Reading the rules',
  flags: {
    shell: { value: 'CMD', repeated: 'refused', help: 'A command line' },
    read: { value: 'PATH', repeated: 'refused', help: 'Reading a file' },
    edit: { value: 'PATH', repeated: 'refused', help: 'Editing a file' },
    fetch: { value: 'URL', repeated: 'refused', help: 'Fetching a page' },
    mcp: { value: 'SERVER', repeated: 'refused', help: 'Calling a tool of this MCP server' },
    tool: { value: 'TOOL', repeated: 'refused', help: 'The tool, with --mcp' },
    agent: {
      value: 'ID',
      choices: agents.map(({ id }) => id),
      repeated: 'all',
      help: `Only this agent (may be repeated), such as ${measuredIds.slice(0, -1).join(', ')} or ${measuredIds.at(-1)}`,
    },
    ...TEXT_OR_JSON,
  },
  run(input) {
    const action = actionIn(input);
    const chosen = agentsIn(input, action);
    const project = projectFor(input);
    const sources = project.read();
    const { context } = project;
    checkSettings({ sources, place: context });

    const explanation = explain({ context, sources }, action, ...chosen);
    const unread = sources
      .filter(isUnknown)
      .filter(
        (source) =>
          chosen.length === 0 || source.isFolder === true || chosen.includes(source.agent),
      );
    tellUnread(unread, context, 'What it holds could change the answer.');
    print(
      wantsJson(input) ? explanationJson(explanation) : explanationText(explanation, wantsColour()),
    );
    return 0;
  },
};

function agentsIn(input: Input, action: Action): Agent[] {
  const chosen = input.values('agent').flatMap((id) => agentById(id) ?? []);
  const unable = chosen.find(({ actions }) => !actions.includes(action.kind));
  if (unable) {
    const flags = unable.actions.map((kind) => `--${kind}`).join(', ');
    throw new UserError(`For ${unable.name}, Grantwatch can only tell about ${flags}.`);
  }
  return chosen;
}

function actionIn(input: Input): Action {
  const [kind, ...others] = KINDS.filter((each) => input.has(each));
  if (!kind || others.length > 0) {
    throw new UserError(
      'explain needs one action: --shell=CMD, --read=PATH, --edit=PATH, --fetch=URL, or --mcp SERVER --tool TOOL.',
    );
  }
  const value = input.value(kind) ?? '';
  if (value.trim() === '') throw new UserError(`--${kind} needs a value.`);
  if (input.has('mcp') !== input.has('tool')) throw new UserError('--mcp and --tool go together.');

  switch (kind) {
    case 'shell':
      return { kind, command: value };
    case 'read':
    case 'edit':
      return { kind, path: value };
    case 'mcp':
      return { kind, server: value, tool: input.value('tool') ?? '' };
    case 'fetch':
      if (URL.canParse(value)) return { kind, url: value };
      throw new UserError(`--fetch needs a whole URL, such as https://${value}`);
  }
}
