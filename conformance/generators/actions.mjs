import { commandLine } from './commands.mjs';

const PATHS =
  `a.txt src/app.ts src/lib/b.ts docs/a.md .env .env.local app/.env secrets/key.txt app/secrets/key.txt certs/a.pem package.json Makefile logs/a.log dist/app.js
  .git/hooks/pre-commit .vscode/settings.json .github/workflows/ci.yml .npmrc ~/notes.txt ~/shared/a.txt ~/.ssh/config ../other/a.txt`.split(
    /\s+/,
  );

export const SERVERS = ['tracker', 'docs'];
export const TOOLS = ['search', 'create_issue'];

export const json = (value) => JSON.stringify(value);

/** Mostly commands, and some of every other kind. */
export function anyAction(random, commands, urls) {
  const kind = random.chance(0.65)
    ? 'shell'
    : random.pick(['read', 'read', 'edit', 'edit', 'edit', 'fetch', 'mcp', 'mcp']);
  if (kind === 'shell') return { kind, command: commandLine(random, commands) };
  if (kind === 'fetch') return { kind, url: random.pick(urls) };
  return kind === 'mcp'
    ? { kind, server: random.pick(SERVERS), tool: random.pick(TOOLS) }
    : { kind, path: random.pick(PATHS) };
}
