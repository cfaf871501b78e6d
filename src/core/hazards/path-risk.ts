import { type Place, contains } from '../base/paths.ts';
import type { Concern } from '../base/risk.ts';

interface PathHazard extends Concern {
  /** Tried on the absolute path, with a `/` added so that a folder matches too. */
  path: RegExp;
  /** Within a project such a path is an ordinary file. */
  outsideOnly?: boolean;
  /** Relative to the project, to `~`, or absolute. */
  examples: string[];
}

export const readHazards: PathHazard[] = [
  {
    risk: 'high',
    reason: 'Reads private keys',
    path: /\/\.ssh\/(?!.*\.pub\/|config\/|known_hosts|authorized_keys)|\/\.gnupg\/|\/id_(rsa|ed25519|ecdsa|dsa)\/$/,
    examples: ['~/.ssh/id_ed25519', '~/.gnupg/private-keys-v1.d/key'],
  },
  {
    risk: 'high',
    reason: 'Reads stored credentials',
    outsideOnly: true,
    path: /\/(\.aws\/(credentials\/|sso\/|\*?\/?$)|\.azure\/|\.config\/gcloud\/|\.kube\/(config\/)?$|\.docker\/config\.json|\.config\/gh\/hosts\.yml|\.(netrc|npmrc|pypirc|pgpass|git-credentials|vault-token|password-store)\/|\.claude\/\.credentials\.json|\.codex\/auth\.json|\.gemini\/oauth_creds\.json|\.grantwatch\/|Library\/Keychains\/)|^\/etc\/g?shadow\/|^\/proc\/\w+\/environ/,
    examples: [
      '~/.aws/credentials',
      '~/.kube/config',
      '~/.config/gh/hosts.yml',
      '~/.docker/config.json',
      '~/.netrc',
      '~/.npmrc',
      '~/.claude/.credentials.json',
      '~/.codex/auth.json',
      '/etc/shadow',
    ],
  },
  {
    risk: 'medium',
    reason: 'Reads a file of secrets',
    path: /\/\.env(\.(?!example|sample|template|dist|defaults|test)\w+)*\/$/,
    examples: ['.env'],
  },
];

export const writeHazards: PathHazard[] = [
  {
    risk: 'high',
    reason: 'Overwrites a disk',
    path: /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper|md\d)/,
    examples: [],
  },
  {
    risk: 'high',
    reason: 'Opens a connection to another machine',
    path: /^\/dev\/(tcp|udp)\//,
    examples: [],
  },
  {
    risk: 'high',
    reason: 'Changes a start-up file, which runs code later',
    outsideOnly: true,
    path: /\/\.(bashrc|bash_profile|bash_login|bash_aliases|profile|zshrc|zshenv|zprofile|zlogin|gitconfig|xprofile)\/$|\/\.config\/(fish|autostart|systemd|git)\/|\/Launch(Agents|Daemons)\/|\/Start Menu\/Programs\/Startup\/|profile\.ps1\/$|\/\$PROFILE\/$|\/\.local\/bin\/./i,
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
    path: /\/\.(ssh|gnupg|aws|kube)\/(?!known_hosts)/,
    examples: ['~/.ssh/authorized_keys', '~/.aws/config'],
  },
  {
    risk: 'high',
    reason: "Changes git's own files, whose hooks run code",
    path: /\/\.git\/(?!index\.lock|info\/exclude)/,
    examples: ['.git/hooks/pre-commit', '.git/config'],
  },
  {
    risk: 'high',
    reason: 'Changes the system',
    outsideOnly: true,
    path: /^\/(etc|usr|bin|sbin|lib|boot|sys|proc|System|var\/(spool|lib))\/|^[A-Z]:\/Windows\//i,
    examples: ['/etc/sudoers', '/usr/local/bin/git'],
  },
  {
    risk: 'high',
    reason: "Changes an agent's own permissions",
    outsideOnly: true,
    path: /\/\.(claude\/settings\.json|claude\.json|codex\/(config\.toml|rules)|gemini\/(settings\.json|policies)|copilot\/(settings|permissions-config)\.json)\//,
    examples: ['~/.claude/settings.json', '~/.codex/config.toml', '~/.gemini/settings.json'],
  },
  // No examples: a grant for the whole project is an ordinary one.
  {
    risk: 'medium',
    reason: "Changes an agent's own permissions",
    path: /\/\.(codex\/.|gemini\/(settings\.json|policies)|claude\/settings(\.local)?\.json|github\/hooks\/.)/,
    examples: [],
  },
  {
    risk: 'medium',
    reason: 'Wipes the record of what was run',
    outsideOnly: true,
    path: /\/\.(bash|zsh)_history\/$/,
    examples: [],
  },
];

/** What is special about reading or writing an absolute path, if anything. */
export function pathConcern(
  use: 'read' | 'write',
  path: string,
  place: Place,
): Concern | undefined {
  const inProject = contains(place.folder, path) && !contains(place.folder, place.home);
  const spellings = place.platform === 'linux' ? [path] : [path, path.toLowerCase()];
  return (use === 'read' ? readHazards : writeHazards).find(
    (hazard) =>
      !(hazard.outsideOnly && inProject) && spellings.some((each) => hazard.path.test(`${each}/`)),
  );
}
