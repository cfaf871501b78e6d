// `overview` of many repositories, and `log` of a long history. Exits 1 if a goal is missed.
import { execFileSync, spawnSync } from 'node:child_process';
import { BINARY, Scratch } from '../test/support/scratch.js';
import { header, row } from './table.mjs';

const REPOSITORIES = 200;
const REPOSITORIES_A_PROTECTED = 20;
const PROTECTIONS = ['secrets', 'history', 'publishing'];
const COMMITS = 5000;
const COMMITS_A_WIDENING = 250;
const PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
const USUAL = ['git push *', 'npm run *', 'python3 *', 'gh api *', 'curl *', 'git status', 'ls *'];

const range = (length) => Array.from({ length }, (_, index) => index);
const settings = (commands) => ({
  permissions: { allow: commands.map((each) => `Bash(${each})`), deny: ['Read(.env)'] },
});

function measure(scratch, ...args) {
  const options = { cwd: scratch.project, env: scratch.env, encoding: 'utf8', maxBuffer: 1 << 30 };
  const start = performance.now();
  const command = ['--import', PEAK, BINARY, ...args, '--format=json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, options);
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  const seconds = (performance.now() - start) / 1000;
  return { report: JSON.parse(stdout), seconds, megabytes: Number(stderr) / 1024 };
}

/** Each has 100 rules, most of them its own, and files of four agents. Some record protections. */
function manyRepositories() {
  const scratch = new Scratch({ '~/.claude/settings.json': settings(USUAL) }, { git: false });
  for (const n of range(REPOSITORIES)) {
    const own = range(100 - USUAL.length).map((rule) => `tool${n} task${rule} *`);
    const server = { command: 'npx', args: ['-y', `server${n}`] };
    scratch.git('init', '-q', `repository${n}`);
    scratch.write({
      [`repository${n}/.claude/settings.json`]: settings([...USUAL, ...own]),
      [`repository${n}/.mcp.json`]: { mcpServers: { [`server${n}`]: server } },
      [`repository${n}/.codex/config.toml`]: 'approval_policy = "never"\n',
      [`repository${n}/.gemini/settings.json`]: { tools: { allowed: ['run_shell_command(git)'] } },
      [`repository${n}/.vscode/settings.json`]: { 'chat.tools.terminal.autoApprove': { rm: true } },
    });
    if (n % REPOSITORIES_A_PROTECTED === 0) {
      const cwd = scratch.path(`repository${n}`);
      const { code, stderr } = scratch.run(['protect', ...PROTECTIONS, '--yes'], { cwd });
      if (code !== 0) throw new Error(`protect failed: ${stderr}`);
    }
  }
  return scratch;
}

function longHistory() {
  const data = (text) => `data ${text.length}\n${text}\n`;
  const commits = range(COMMITS).map((n) => {
    const widenings = range(n / COMMITS_A_WIDENING + 1).map((rule) => `make step${rule}`);
    const [path, text] =
      n % COMMITS_A_WIDENING === 0
        ? ['.claude/settings.json', JSON.stringify(settings(widenings))]
        : [`src/part${n % 50}/file${n % 1000}.js`, `// ${n}`];
    const head = `commit refs/heads/main\ncommitter test <test@example.invalid> ${1.7e9 + n} +0000\n`;
    return `${head}${data(`Commit ${n}`)}M 100644 inline ${path}\n${data(text)}`;
  });
  const scratch = new Scratch();
  const options = { cwd: scratch.project, env: scratch.env, input: commits.join('') };
  execFileSync('git', ['fast-import', '--quiet'], options);
  scratch.git('reset', '-q', '--hard');
  return scratch;
}

const overview = measure(manyRepositories(), 'overview', '.');
if (overview.report.totals.high !== REPOSITORIES) throw new Error('overview missed some');
const log = measure(longHistory(), 'log');
if (log.report.commits.length !== COMMITS / COMMITS_A_WIDENING) throw new Error('log missed some');

header();
row('Peak memory of `overview` of 200 repositories', overview.megabytes, 300, ' MB');
row('That `overview`', overview.seconds, undefined, ' s');
row('`log` of 5,000 commits, of which 20 widen', log.seconds, undefined, ' s');
