import { hazardTable } from './hazard.ts';

/** `--del`, any `--delete…` flag, or `--remove-source-files`. */
const RSYNC_DELETES = /(^| )--(del\b|delete|remove-source-files)/;
/** After the flags, a mode that lets others write: `777`, `666`, `a+w`, `u+x,o=rw`. */
const WORLD_WRITABLE_MODE = /^(-\S+ )*([0-7]?[0-7]{2}[2367]|(\S+,)?[ug]*[ao][ugo]*[+=][rx]*w\S*) /;
/** After the flags, a mode with the setuid or setgid bit: `4755`, `u+s`. */
const SETUID_MODE = /^(-\S+ )*([2467][0-7]{3}|[ugoa]*\+[rwx]*s\w*) /;
/** The root, a folder right below it, or the home folder, with or without `/*`. */
const TOP_FOLDER = /^(\/\w*|~|\$HOME)\/?\*?$/;
/** The words for erasing that these tools use, or the write test `badblocks -w`. */
const ERASES_DISK = /erase|zero|partitionDisk|format|sanitize|deleteContainer|deleteVolume|^-\w*w/i;

/** Deleting with `rm` and its kin depends on the path, and is judged in `file-risk.ts`. */
export const fileHazards = hazardTable({
  programs: `
    badblocks blkdiscard btrfs cfdisk chattr chgrp chmod chown cryptsetup diskutil fdisk gdisk
    hdparm lvremove mdadm mke2fs mkfs mkswap nvme parted pvremove rclone rsync setfacl sfdisk
    sgdisk shred srm tar tmutil truncate vgremove wipefs zfs zpool`,
  rows: () => [
    {
      id: 'shred',
      risk: 'high',
      reason: 'Destroys files beyond recovery',
      program: 'shred srm',
      examples: ['shred -u notes.md'],
    },
    {
      id: 'rsync-delete',
      risk: 'high',
      reason: 'Deletes whatever the source lacks',
      program: 'rsync',
      line: RSYNC_DELETES,
      unlessFlag: '-n',
      examples: ['rsync -a --delete empty/ src/'],
    },
    {
      id: 'rclone-delete',
      risk: 'high',
      reason: 'Deletes stored files',
      program: 'rclone',
      subcommand: 'purge|delete|sync',
      examples: [
        'rclone purge remote:backups',
        'rclone delete remote:backups',
        'rclone sync empty remote:backups',
      ],
    },
    {
      id: 'chmod-world-writable',
      risk: 'high',
      reason: 'Lets every user change the files',
      program: 'chmod',
      line: WORLD_WRITABLE_MODE,
      examples: ['chmod 777 .', 'chmod -R 777 .'],
    },
    {
      id: 'chmod-setuid',
      risk: 'high',
      reason: 'Makes a program run as its owner',
      program: 'chmod',
      line: SETUID_MODE,
      examples: ['chmod u+s run.sh'],
    },
    {
      id: 'own-whole-folder',
      risk: 'high',
      reason: 'Changes who may use a whole system or home folder',
      program: 'chmod chown chgrp',
      anyFlag: '-R --recursive',
      operand: TOP_FOLDER,
      examples: ['chown -R nobody /'],
    },
    {
      id: 'own-system-file',
      risk: 'high',
      reason: 'Changes who may use a system file',
      program: 'chmod chown setfacl chattr',
      operand: /^\/(etc|usr|bin|sbin|boot)\//,
      examples: ['chmod 644 /etc/shadow', 'chown guest /etc/shadow'],
    },
    {
      id: 'tar-remove-files',
      risk: 'high',
      reason: 'Deletes the files that it archives',
      program: 'tar',
      anyFlag: '--remove-files',
      examples: ['tar -cf src.tar --remove-files src'],
    },
    {
      id: 'chmod-lock-out',
      risk: 'medium',
      reason: 'Locks everyone out of the files',
      program: 'chmod',
      anyFlag: '-R --recursive',
      operand: /^0?000$/,
      examples: ['chmod -R 000 src'],
    },
    {
      id: 'chown-root',
      risk: 'medium',
      reason: 'Hands files to root',
      program: 'chown',
      operand: /^root(:|$)/,
      examples: ['chown root run.sh'],
    },
    {
      id: 'truncate-file',
      risk: 'medium',
      reason: 'Empties a file',
      program: 'truncate',
      line: /(-s|--size)[ =]?0\b/,
      unlessLine: /\.log$/,
      examples: ['truncate -s 0 notes.md'],
    },
    {
      id: 'make-file-system',
      risk: 'high',
      reason: 'Erases a disk',
      program: 'mkfs mke2fs mkswap blkdiscard lvremove vgremove pvremove',
      examples: [
        'mkfs /dev/sda1',
        'mkfs.ext4 /dev/sda1',
        'blkdiscard /dev/sda',
        'lvremove vg/data',
      ],
    },
    {
      id: 'wipefs',
      risk: 'high',
      reason: 'Erases a disk',
      program: 'wipefs',
      anyFlag: '-a --all -o',
      unlessFlag: '-n --no-act',
      examples: ['wipefs -a /dev/sda'],
    },
    {
      id: 'partition-disk',
      risk: 'high',
      reason: 'Rewrites a partition table',
      program: 'fdisk sfdisk gdisk sgdisk parted cfdisk',
      operand: /^\/dev\//,
      unlessFlag: '-l --list -p --print -d --dump',
      unlessLine: / print$/,
      examples: ['parted /dev/sda mklabel gpt', 'fdisk /dev/sda', 'sgdisk --zap-all /dev/sda'],
    },
    {
      id: 'erase-disk',
      risk: 'high',
      reason: 'Erases a disk',
      program: 'diskutil cryptsetup nvme hdparm mdadm badblocks',
      line: ERASES_DISK,
      examples: [
        'diskutil eraseDisk APFS Empty disk0',
        'cryptsetup erase /dev/sda1',
        'nvme format /dev/nvme0n1',
      ],
    },
    {
      id: 'destroy-pool',
      risk: 'high',
      reason: 'Destroys a storage pool or its snapshots',
      program: 'zfs zpool btrfs tmutil',
      subcommand: 'destroy|delete|subvolume delete',
      examples: ['zfs destroy -r tank', 'zpool destroy tank', 'btrfs subvolume delete /data'],
    },
  ],
});
