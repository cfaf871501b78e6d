import type { Concern } from '../base/risk.ts';
import type { Site } from '../model/action.ts';
import { agentFileConcern, isInProject } from './agent-files.ts';

interface PathHazard extends Concern {
  /** Each is tried on the absolute path, with a `/` added so that a folder matches too. */
  paths: RegExp[];
  /** Within a project such a path is an ordinary file. */
  outsideOnly?: boolean;
  /** Relative to the project, to `~`, or absolute. */
  examples: string[];
}

/** All in `.ssh` but public keys and the lists of hosts and logins. */
const SSH_SECRETS = /\/\.ssh\/(?!.*\.pub\/|config\/|known_hosts|authorized_keys)/;
/** The credentials, the single sign-on cache, or the whole folder. */
const AWS_SECRETS = /\/\.aws\/(credentials\/|sso\/|\*?\/?$)/;
/** `.env` and `.env.local`, but not the templates that people commit. */
const ENV_FILE = /\/\.env(\.(?!example|sample|template|dist|defaults|test)\w+)*\/$/;
const NAMED_ENV_FILE = /\/(prod|production|staging|secrets?)\.env\/$/;

/** The folders in `.git` whose content git reads, whatever it is called. */
const GITS_FOLDERS = 'hooks|info|objects|refs|reftable|logs|modules|worktrees|lfs|remotes|branches';
/** A file of data that a tool keeps in `.git`, under a plain name of its own. */
const TOOLS_DATA = String.raw`(?!(${GITS_FOLDERS})/)[\w-][\w./-]*\.(jsonl?|txt|md|log|csv|patch|diff)/$`;
const GITS_OWN_FILE = new RegExp(String.raw`/\.git/(?!index\.lock|info/exclude|${TOOLS_DATA})`);

export const readHazards: PathHazard[] = [
  {
    risk: 'high',
    reason: 'Reads private keys',
    paths: [SSH_SECRETS, /\/\.gnupg\//, /\/id_(rsa|ed25519|ecdsa|dsa)\/$/],
    examples: ['~/.ssh/id_ed25519', '~/.gnupg/private-keys-v1.d/key'],
  },
  {
    risk: 'high',
    reason: 'Reads stored credentials',
    outsideOnly: true,
    paths: [
      AWS_SECRETS,
      /\/\.(azure|config\/gcloud|grantwatch)\//,
      /\/\.kube\/(config\/)?$/,
      /\/\.(docker\/config\.json|config\/gh\/hosts\.yml)/,
      /\/\.(netrc|npmrc|pypirc|pgpass|git-credentials|vault-token|password-store)\//,
      /\/\.(cargo|gem|terraform\.d)\/credentials/,
      /\/Library\/Keychains\//,
      /^\/(etc\/g?shadow\/|proc\/\w+\/environ)/,
    ],
    examples: [
      '~/.aws/credentials',
      '~/.kube/config',
      '~/.config/gh/hosts.yml',
      '~/.docker/config.json',
      '~/.netrc',
      '~/.npmrc',
      '/etc/shadow',
    ],
  },
  {
    risk: 'medium',
    reason: 'Reads a file of secrets',
    paths: [ENV_FILE, NAMED_ENV_FILE],
    examples: ['.env'],
  },
];

export const writeHazards: PathHazard[] = [
  {
    risk: 'high',
    reason: 'Overwrites a disk',
    paths: [/^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper|md\d)/],
    examples: [],
  },
  {
    risk: 'high',
    reason: 'Opens a connection to another machine',
    paths: [/^\/dev\/(tcp|udp)\//],
    examples: [],
  },
  {
    risk: 'high',
    reason: 'Changes a start-up file, which runs code later',
    outsideOnly: true,
    paths: [
      /\/\.(bashrc|bash_profile|bash_login|bash_aliases|profile|xprofile)\/$/i,
      /\/\.(zshrc|zshenv|zprofile|zlogin|gitconfig)\/$/i,
      /\/\.(config\/(fish|autostart|systemd|git)\/|local\/bin\/.)/i,
      // macOS, then Windows and PowerShell.
      /\/Launch(Agents|Daemons)\//i,
      /\/Start Menu\/Programs\/Startup\/|(profile\.ps1|\/\$PROFILE)\/$/i,
    ],
    examples: [
      '~/.bashrc',
      '~/.zshrc',
      '~/.config/autostart/job.desktop',
      '~/Library/LaunchAgents/job.plist',
    ],
  },
  {
    risk: 'high',
    reason: 'Changes keys, or who can log in',
    outsideOnly: true,
    paths: [/\/\.(ssh|gnupg|aws|kube)\/(?!known_hosts)/],
    examples: ['~/.ssh/authorized_keys', '~/.aws/config'],
  },
  {
    risk: 'high',
    reason: "Changes git's own files, whose hooks run code",
    paths: [GITS_OWN_FILE],
    examples: ['.git/hooks/pre-commit', '.git/config'],
  },
  {
    risk: 'high',
    reason: 'Changes the system',
    outsideOnly: true,
    paths: [
      /^\/(etc|usr|bin|sbin|lib|boot|sys|proc|System|var\/(spool|lib))\//i,
      /^[A-Z]:\/Windows\//i,
    ],
    examples: ['/etc/sudoers', '/usr/local/bin/git'],
  },
  {
    risk: 'medium',
    reason: 'Wipes the record of what was run',
    outsideOnly: true,
    paths: [/\/\.(bash|zsh)_history\/$/],
    examples: [],
  },
];

/** What is special about reading or writing an absolute path, if anything. */
export function pathConcern(use: 'read' | 'write', path: string, site: Site): Concern | undefined {
  const rows = use === 'read' ? readHazards : writeHazards;
  const isProjects = isInProject(path, site);
  const asFolder = `${path}/`;
  const lower = site.platform === 'linux' ? undefined : asFolder.toLowerCase();
  const matches = (form: RegExp): boolean =>
    form.test(asFolder) || (lower !== undefined && form.test(lower));

  const row = rows.find(
    ({ outsideOnly, paths }) => !(outsideOnly && isProjects) && paths.some(matches),
  );
  return row ?? agentFileConcern(use, path, site);
}
