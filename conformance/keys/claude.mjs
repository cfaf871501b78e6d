// Claude Code's skill update-config hands the model the whole schema of the settings.
import { startPiped, until } from '../launch.mjs';
import { keysInSchema } from './paths.mjs';

const SCHEMA = /Full Settings JSON Schema\s+```json\n(.*?)\n```/s;

const textsIn = ({ messages = [] }) =>
  messages.flatMap(({ content }) => [content].flat()).map((part) => part.text ?? String(part));

export async function claudeKeys({ program, scratch, mock, requests }) {
  const env = {
    ...scratch.env,
    ANTHROPIC_BASE_URL: mock.origin,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  const args = ['-p', '/update-config list', '--no-session-persistence'];
  const agent = startPiped(program, args, { cwd: scratch.project, env }, () => {});
  agent.child.stdin.end();

  const schema = () => SCHEMA.exec(requests.flatMap(textsIn).join('\n'))?.[1];
  await until(() => schema() ?? agent.exited, 60);
  await agent.stop();
  if (!schema()) throw new Error(`Claude Code did not show its schema. ${agent.output}`);
  return keysInSchema(JSON.parse(schema()));
}
