import type { Hazard } from './hazard.ts';

/** Deleting with `rm` and its kin depends on the path, and is judged in `file-risk.ts`. */
export const fileHazards: Hazard[] = [
  { risk: 'high', reason: 'Destroys files beyond recovery', program: 'shred srm', examples: ['shred -u notes.md'] },
  { risk: 'high', reason: 'Deletes whatever the source lacks', program: 'rsync', line: /(^| )--(del\b|delete|remove-source-files)/, unlessFlag: '-n', examples: ['rsync -a --delete empty/ src/'] },
  { risk: 'high', reason: 'Deletes stored files', program: 'rclone', subcommand: 'purge|delete|sync', examples: ['rclone purge remote:backups'] },
  { risk: 'high', reason: 'Lets every user change the files', program: 'chmod', line: /^(-\S+ )*([0-7]?[0-7]{2}[2367]|(\S+,)?[ug]*[ao][ugo]*[+=][rx]*w\S*) /, examples: ['chmod 777 .', 'chmod -R 777 .'] },
  { risk: 'high', reason: 'Makes a program run as its owner', program: 'chmod', line: /^(-\S+ )*([2467][0-7]{3}|[ugoa]*\+[rwx]*s\w*) /, examples: ['chmod u+s run.sh'] },
  { risk: 'high', reason: 'Changes who may use a whole system or home folder', program: 'chmod chown chgrp', anyFlag: '-R --recursive', operand: /^(\/\w*|~|\$HOME)\/?\*?$/, examples: ['chown -R nobody /'] },
  { risk: 'high', reason: 'Changes who may use a system file', program: 'chmod chown setfacl chattr', operand: /^\/(etc|usr|bin|sbin|boot)\//, examples: [] },
  { risk: 'high', reason: 'Deletes the files that it archives', program: 'tar', anyFlag: '--remove-files', examples: [] },
  { risk: 'medium', reason: 'Locks everyone out of the files', program: 'chmod', anyFlag: '-R --recursive', operand: /^0?000$/, examples: [] },
  { risk: 'medium', reason: 'Hands files to root', program: 'chown', operand: /^root(:|$)/, examples: [] },
  { risk: 'medium', reason: 'Empties a file', program: 'truncate', line: /(-s|--size)[ =]?0\b/, unlessLine: /\.log$/, examples: [] },
  { risk: 'high', reason: 'Erases a disk', program: 'mkfs mke2fs mkswap blkdiscard lvremove vgremove pvremove', examples: ['mkfs /dev/sda1', 'mkfs.ext4 /dev/sda1'] },
  { risk: 'high', reason: 'Erases a disk', program: 'wipefs', anyFlag: '-a --all -o', unlessFlag: '-n --no-act', examples: ['wipefs -a /dev/sda'] },
  { risk: 'high', reason: 'Rewrites a partition table', program: 'fdisk sfdisk gdisk sgdisk parted cfdisk', operand: /^\/dev\//, unlessFlag: '-l --list -p --print -d --dump', unlessLine: / print$/, examples: ['parted /dev/sda mklabel gpt'] },
  { risk: 'high', reason: 'Erases a disk', program: 'diskutil cryptsetup nvme hdparm mdadm badblocks', line: /erase|zero|partitionDisk|format|sanitize|deleteContainer|deleteVolume|^-\w*w/i, examples: ['diskutil eraseDisk APFS Empty disk0'] },
  { risk: 'high', reason: 'Destroys a storage pool or its snapshots', program: 'zfs zpool btrfs tmutil', subcommand: 'destroy|delete|subvolume delete', examples: ['zfs destroy -r tank'] },
];
