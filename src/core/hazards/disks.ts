import { hazardTable } from './hazard.ts';

/** The words for erasing that these tools use, or the write test `badblocks -w`. */
const ERASES_DISK =
  /erase|zero|partitionDisk|format|sanitize|deleteContainer|deleteVolume|luksKillSlot|luksRemoveKey|delete-ns|--create|(^| )-[a-z]*w/i;

export const diskHazards = hazardTable({
  programs: `
    badblocks blkdiscard btrfs cfdisk cryptsetup diskutil fastboot fdisk flashrom gdisk hdparm
    lvreduce lvremove mdadm mkdosfs mke2fs mkexfatfs mkfs mkntfs mkswap newfs newfs_apfs
    newfs_hfs nvme nwipe parted pvremove sfdisk sg_format sg_sanitize sgdisk tmutil vgremove
    wipefs ykman zfs zpool`,
  rows: () => [
    {
      id: 'make-file-system',
      risk: 'high',
      reason: 'Erases a disk',
      program:
        'mkfs mke2fs mkswap blkdiscard lvremove vgremove pvremove lvreduce mkntfs mkdosfs mkexfatfs newfs newfs_apfs newfs_hfs nwipe sg_format sg_sanitize',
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
      unlessLine: / print( free| all)?$/,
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
    {
      id: 'write-firmware',
      risk: 'high',
      reason: "Overwrites a device's firmware",
      program: 'flashrom',
      anyFlag: '-w --write -E --erase',
      examples: ['flashrom --programmer internal --write bios.bin'],
    },
    {
      id: 'wipe-device',
      risk: 'high',
      reason: 'Erases a device',
      program: 'fastboot ykman',
      line: /(^| )(-[a-z]*w[a-z]*|flash|flashall|format|reset)( |$)/,
      examples: ['fastboot -w', 'fastboot flash boot boot.img', 'ykman piv reset'],
    },
  ],
});
