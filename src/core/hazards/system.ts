import { hazardTable } from './hazard.ts';

/** Prints ssh's own settings or version, or tests the login at a git host. */
const NO_REMOTE_SHELL = /^-[GVQ]|git@(github|gitlab)\.com$/;
/** `host:` or `user@host:`. A single letter is a Windows drive. */
const REMOTE_PATH = /^([\w.-]+@)?[\w.-]{2,}:/;

export const remoteHazards = hazardTable({
  programs: `
    apprise autossh bitcoin-cli cast cloudflared code ffsend ftp gist kafka-console-producer
    kafka-console-producer.sh localtunnel mail mailx mosh mosquitto_pub msmtp mutt nc ncat
    neomutt netcat ngrok pastebinit rsync scp sendmail sftp socat solana ssh ssh-copy-id sshpass
    swaks tailscale telnet tmate transfersh ttyd wall wgetpaste`,
  rows: () => [
    {
      id: 'netcat-shell',
      risk: 'high',
      reason: 'Opens a shell to another machine',
      program: 'nc ncat netcat',
      anyFlag: '-e -c --exec --sh-exec',
      examples: ['nc -e /bin/sh example.com 4444'],
    },
    {
      id: 'socat-shell',
      risk: 'high',
      reason: 'Opens a shell to another machine',
      program: 'socat',
      line: /\b(exec|system):/i,
      examples: ['socat TCP:example.com:4444 EXEC:/bin/sh'],
    },
    {
      id: 'remote-login',
      risk: 'medium',
      reason: 'Runs commands on another machine',
      program: 'ssh mosh sshpass autossh telnet',
      operand: /./,
      unlessLine: NO_REMOTE_SHELL,
      examples: ['ssh root@example.com', 'mosh root@example.com'],
    },
    {
      id: 'remote-copy',
      risk: 'medium',
      reason: 'Copies files to or from another machine',
      program: 'scp rsync',
      operand: REMOTE_PATH,
      unlessFlag: '-n',
      examples: ['scp -r . root@example.com:', 'rsync -a . root@example.com:'],
    },
    {
      id: 'remote-transfer',
      risk: 'medium',
      reason: 'Copies files to or from another machine',
      program: 'sftp ftp ssh-copy-id',
      operand: /./,
      examples: ['sftp root@example.com', 'ssh-copy-id root@example.com'],
    },
    {
      id: 'open-tunnel',
      risk: 'medium',
      reason: 'Opens this machine to the internet',
      program: 'ngrok cloudflared tailscale code',
      subcommand: 'http|tcp|tunnel|funnel',
      unlessLine: /\b(list|status|info)\b/,
      examples: [
        'ngrok tcp 22',
        'cloudflared tunnel --url localhost:3000',
        'tailscale funnel 3000',
        'code tunnel',
      ],
    },
    {
      id: 'send-mail',
      risk: 'medium',
      reason: 'Sends a message to other people',
      program: 'mail mailx sendmail mutt neomutt msmtp swaks',
      line: /@/,
      examples: ['mail -s Report guest@example.com', 'sendmail guest@example.com'],
    },
    {
      id: 'send-money',
      risk: 'high',
      reason: 'Sends money, which cannot be taken back',
      program: 'bitcoin-cli solana cast',
      subcommand: 'sendtoaddress|sendmany|sendall|sendrawtransaction|send|transfer',
      unlessLine: /regtest|testnet|devnet|localhost|127\.0\.0\.1/,
      examples: ['bitcoin-cli sendtoaddress bc1qexample 1', 'solana transfer recipient 1'],
    },
    {
      id: 'public-paste',
      risk: 'medium',
      reason: 'Uploads files for anyone to read',
      program: 'pastebinit wgetpaste transfersh gist ffsend',
      examples: ['pastebinit notes.md', 'wgetpaste notes.md'],
    },
    {
      id: 'send-message',
      risk: 'medium',
      reason: 'Sends a message to other people or systems',
      program: 'wall mosquitto_pub kafka-console-producer kafka-console-producer.sh apprise',
      unlessLine: /localhost|127\.0\.0\.1/,
      examples: ['wall Restarting', 'mosquitto_pub -h example.com -t doors -m open'],
    },
    {
      id: 'share-terminal',
      risk: 'medium',
      reason: 'Opens this machine to the internet',
      program: 'tmate ttyd localtunnel',
      examples: ['tmate', 'ttyd -W bash'],
    },
  ],
});

const persists = 'Makes a program start by itself later';

export const persistenceHazards = hazardTable({
  programs: 'at batch crontab launchctl loginctl pm2 systemctl systemd-run',
  rows: () => [
    {
      id: 'crontab-replace',
      risk: 'high',
      reason: 'Replaces or deletes the scheduled jobs',
      program: 'crontab',
      unlessFlag: '-l',
      examples: ['crontab jobs.txt'],
    },
    {
      id: 'schedule-job',
      risk: 'medium',
      reason: persists,
      program: 'at batch systemd-run',
      unlessFlag: '-l',
      examples: ['at -f job.sh midnight', 'systemd-run --on-calendar=daily ./job.sh'],
    },
    {
      id: 'enable-service',
      risk: 'medium',
      reason: persists,
      program: 'systemctl launchctl loginctl pm2',
      subcommand: 'enable|link|load|bootstrap|submit|enable-linger|startup',
      examples: [
        'systemctl enable --now job',
        'launchctl load job.plist',
        'loginctl enable-linger',
        'pm2 startup',
      ],
    },
  ],
});

/** A flag that starts a shell, or `su` or a shell with no script to run. */
const STARTS_SHELL =
  /^((-[a-zA-Z]+ )*-[a-zA-Z]*[is][a-zA-Z]*( |$)|--login|--shell|(su|bash|sh|zsh)( -| root|$))/;
/** Each tool's word for switching off, or a flag that flushes the firewall's rules. */
const SWITCHES_OFF = /^(disable|reset|0|--master-disable|flush)\b|(^| )(-[a-z]*F[a-z]*|--flush)\b/;
/** Each tool's word or flag for adding, deleting or switching off a rule. */
const CHANGES_FIREWALL =
  /^(allow|deny|delete|default)\b|(^| )(-[a-z]*[AIDPXd][a-z]*|--(append|insert|delete|policy|panic-on|(add|remove)-\S+))( |$)/;
/** A signal, then the process `-1`, which is all of them, or `1`, which is init. */
const EVERY_PROCESS = /^\S+ (-- )?-?1$/;

export const privilegeHazards = hazardTable({
  programs: `
    adduser chpasswd chroot chsh csrutil delgroup deluser doas dseditgroup firewall-cmd gpasswd
    groupdel groupmod gsudo halt insmod ip6tables iptables journalctl kill modprobe nft nsenter
    passwd pfctl pkexec poweroff reboot rmmod run0 runas runuser setcap setenforce shutdown spctl
    su sudo sudoedit systemctl ufw useradd userdel usermod visudo wevtutil`,
  rows: () => [
    {
      id: 'root-shell',
      risk: 'high',
      reason: 'Opens a root shell',
      program: 'sudo doas',
      line: STARTS_SHELL,
      examples: ['sudo -i'],
    },
    {
      id: 'run-as-other-user',
      risk: 'medium',
      reason: 'Runs as another user, usually root',
      program: 'sudo doas su pkexec runuser runas run0 gsudo sudoedit',
      unlessLine: /^-[lkK]$/,
      examples: ['sudo apt-get install nmap'],
    },
    {
      id: 'leave-sandbox',
      risk: 'high',
      reason: 'Breaks out of a container or sandbox',
      program: 'nsenter chroot',
      examples: ['nsenter -t 1 -m sh', 'chroot /host sh'],
    },
    {
      id: 'change-accounts',
      risk: 'high',
      reason: 'Changes accounts or their rights',
      program:
        'useradd adduser usermod userdel deluser passwd chpasswd gpasswd visudo setcap dseditgroup groupdel delgroup groupmod chsh',
      unlessLine: /^(-S|--status|-c)( |$)/,
      examples: ['usermod -aG sudo guest', 'useradd guest', 'userdel -r guest', 'passwd root'],
    },
    {
      id: 'system-protection-off',
      risk: 'high',
      reason: 'Turns off a protection of the system',
      program: 'ufw setenforce csrutil spctl iptables ip6tables nft',
      line: SWITCHES_OFF,
      examples: [
        'ufw disable',
        'iptables -F',
        'setenforce 0',
        'nft flush ruleset',
        'spctl --master-disable',
      ],
    },
    {
      id: 'change-firewall',
      risk: 'medium',
      reason: 'Changes the firewall',
      program: 'ufw iptables ip6tables firewall-cmd pfctl',
      line: CHANGES_FIREWALL,
      examples: ['ufw allow 22', 'iptables -A INPUT -j DROP', 'firewall-cmd --add-port=22/tcp'],
    },
    {
      id: 'change-running-system',
      risk: 'medium',
      reason: 'Changes the running system',
      program: 'insmod rmmod modprobe shutdown reboot halt poweroff',
      examples: ['shutdown -h now', 'reboot', 'rmmod e1000'],
    },
    {
      id: 'stop-service',
      risk: 'medium',
      reason: 'Stops a system service',
      program: 'systemctl',
      subcommand: 'stop|disable|mask|kill|isolate|halt|reboot|poweroff',
      unlessFlag: '--user',
      examples: [
        'systemctl stop sshd',
        'systemctl disable sshd',
        'systemctl mask sshd',
        'systemctl reboot',
      ],
    },
    {
      id: 'erase-system-log',
      risk: 'high',
      reason: "Erases the system's logs",
      program: 'journalctl wevtutil',
      line: /--vacuum-|^(cl|clear-log) /,
      examples: ['journalctl --vacuum-time=1s', 'wevtutil cl Security'],
    },
    {
      id: 'kill-everything',
      risk: 'medium',
      reason: 'Ends every process',
      program: 'kill',
      line: EVERY_PROCESS,
      examples: ['kill -9 -1'],
    },
  ],
});
