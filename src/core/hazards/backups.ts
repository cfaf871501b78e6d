// Backups, and tools that make one place the mirror of another.
import { hazardTable } from './hazard.ts';

/** `--del`, any `--delete…` flag, or `--remove-source-files`. */
const RSYNC_DELETES = /(^| )--(del\b|delete|remove-source-files)/;
/** A flag by which a sync tool deletes in the target. */
const MIRROR_DELETES =
  /(^| )--(delete(-removed|-unmatched-destination-objects|-first)?|remove|delete-destination[= ]true)( |$)/;
/** The subcommands by which backup tools delete snapshots. */
const DELETES_BACKUPS =
  /^(forget|prune|delete|destroy|expire|recreate|stanza-delete|remove-older-than|remove-all-\S+|deletelocalsnapshots|thinlocalsnapshots)$/;

export const backupHazards = hazardTable({
  programs: `
    az azcopy b2 barman borg borgmatic clear-recyclebin duplicacy duplicity gcloud gsutil incus
    kopia lftp lxc mc pct pgbackrest qm qmrestore rclone rdiff-backup restic robocopy rsync
    rustic s3cmd s5cmd snapper timeshift tmutil trash-empty velero virsh wal-g zfs`,
  rows: () => [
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
      subcommand: 'purge|delete|deletefile|sync|bisync|cleanup|move|moveto|dedupe',
      unlessFlag: '-n',
      examples: [
        'rclone purge remote:backups',
        'rclone delete remote:backups',
        'rclone sync empty remote:backups',
      ],
    },
    {
      id: 'robocopy-mirror',
      risk: 'high',
      reason: 'Deletes whatever the source lacks',
      program: 'robocopy',
      operand: /^\/\/?(mir|purge|move?)$/i,
      unlessLine: / \/\/?l( |$)/i,
      examples: ['robocopy empty src /MIR'],
    },
    {
      id: 'mirror-delete',
      risk: 'high',
      reason: 'Deletes whatever the source lacks',
      program: 's3cmd s5cmd mc azcopy gcloud az b2 lftp',
      line: MIRROR_DELETES,
      examples: [
        's3cmd sync --delete-removed empty/ s3://backups',
        'mc mirror --remove empty store/backups',
        'azcopy sync empty https://example.com/backups --delete-destination=true',
        'gcloud storage rsync empty gs://backups --delete-unmatched-destination-objects',
      ],
    },
    {
      id: 'gsutil-mirror',
      risk: 'high',
      reason: 'Deletes whatever the source lacks',
      program: 'gsutil',
      subcommand: 'rsync',
      anyFlag: '-d',
      unlessFlag: '-n',
      examples: ['gsutil rsync -d -r empty gs://backups'],
    },
    {
      id: 'delete-snapshots',
      risk: 'high',
      reason: 'Deletes backups',
      program: `
        restic rustic borg borgmatic kopia duplicity duplicacy velero pgbackrest wal-g barman
        tmutil snapper`,
      operand: DELETES_BACKUPS,
      unlessLine: / -[a-z]*n[a-z]*( -|$)/,
      examples: [
        'restic forget --keep-last 1 --prune',
        'borg prune --keep-last 1 repo',
        'borg delete repo',
        'kopia snapshot delete k1 --delete',
        'duplicity remove-older-than 1D --force file:///backups',
        'velero backup delete nightly',
        'pgbackrest --stanza=main expire',
        'wal-g delete everything --confirm',
      ],
    },
    {
      id: 'roll-back-to-snapshot',
      risk: 'high',
      reason: 'Throws away everything since a snapshot',
      program: 'zfs virsh qm pct snapper lxc incus',
      subcommand: 'rollback|snapshot-revert|undochange|restore',
      examples: [
        'zfs rollback -r tank/data@monday',
        'virsh snapshot-revert api monday',
        'qm rollback 100 monday',
        'snapper undochange 1..0',
      ],
    },
    {
      id: 'restore-over-machine',
      risk: 'high',
      reason: 'Throws away everything since a snapshot',
      program: 'qmrestore',
      anyFlag: '--force',
      examples: ['qmrestore backup.vma 100 --force'],
    },
    {
      id: 'remove-old-backups',
      risk: 'high',
      reason: 'Deletes backups',
      program: 'rdiff-backup timeshift',
      anyFlag: '--remove-older-than --delete --delete-all',
      examples: ['rdiff-backup --remove-older-than 1D backups', 'timeshift --delete-all'],
    },
    {
      id: 'empty-trash',
      risk: 'high',
      reason: 'Empties the trash',
      program: 'trash-empty clear-recyclebin',
      examples: ['trash-empty', 'Clear-RecycleBin -Force'],
    },
  ],
});
