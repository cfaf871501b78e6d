// Installs the real agents from npm into the git-ignored .tools/agents folder.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run, say } from '../scripts/setup.mjs';
import { toolsFolder } from '../scripts/tools.mjs';

const PACKAGES = {
  claude: '@anthropic-ai/claude-code',
  gemini: '@google/gemini-cli',
  codex: '@openai/codex',
  copilot: '@github/copilot',
  opencode: 'opencode-ai',
};

export const AGENTS = Object.keys(PACKAGES);

/** Read from the text, so that installing needs no TypeScript loader. */
const modelledVersion = (agent) =>
  /\bversion: '([^']+)'/.exec(
    readFileSync(join(root, 'src/core/agents', agent, 'index.ts'), 'utf8'),
  )[1];

const folderOf = (agent, latest) => join(toolsFolder, 'agents', latest ? `${agent}-latest` : agent);

/** The program and version that are installed, if any. */
export function installed(agent, { latest = false } = {}) {
  const modules = join(folderOf(agent, latest), 'node_modules');
  const program = join(modules, '.bin', agent);
  return existsSync(program)
    ? {
        program,
        version: JSON.parse(readFileSync(join(modules, PACKAGES[agent], 'package.json'), 'utf8'))
          .version,
      }
    : undefined;
}

/**
 * Installs the version that we model unless it is there already, or else the latest, and returns
 * its program and version.
 */
export function install(agent, { latest = false } = {}) {
  const version = latest ? 'latest' : modelledVersion(agent);
  if (installed(agent, { latest })?.version !== version) {
    const [folder, wanted] = [folderOf(agent, latest), `${PACKAGES[agent]}@${version}`];
    say(`Installing ${wanted} into ${folder.slice(root.length)}.`);
    mkdirSync(folder, { recursive: true });
    if (
      !run('npm', [
        'install',
        '--prefix',
        folder,
        '--no-audit',
        '--no-fund',
        '--save-exact',
        wanted,
      ])
    ) {
      throw new Error(`${wanted} could not be installed.`);
    }
  }
  return installed(agent, { latest });
}
