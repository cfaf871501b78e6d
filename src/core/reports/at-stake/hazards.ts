// The group of each hazard: that of its table, unless it is listed apart.
import { once } from '../../base/memo.ts';
import { backupHazards } from '../../hazards/backups.ts';
import { cloudHazards } from '../../hazards/clouds.ts';
import { clusterHazards } from '../../hazards/clusters.ts';
import { codeHazards } from '../../hazards/code.ts';
import { containerHazards } from '../../hazards/containers.ts';
import { databaseHazards } from '../../hazards/databases.ts';
import { diskHazards } from '../../hazards/disks.ts';
import { fileHazards } from '../../hazards/files.ts';
import { forgeHazards } from '../../hazards/forges.ts';
import { gitHazards } from '../../hazards/git.ts';
import { launchHazards } from '../../hazards/launches.ts';
import { migrationHazards } from '../../hazards/migrations.ts';
import { publishingHazards } from '../../hazards/publishing.ts';
import { requestHazards } from '../../hazards/requests.ts';
import { secretHazards } from '../../hazards/secrets.ts';
import { serviceHazards } from '../../hazards/services.ts';
import { storeHazards } from '../../hazards/stores.ts';
import { persistenceHazards, privilegeHazards, remoteHazards } from '../../hazards/system.ts';
import type { HazardId, TABLES } from '../../hazards/table.ts';
import type { GuessId } from '../../hazards/verbs.ts';
import { versionControlHazards } from '../../hazards/version-control.ts';
import { windowsHazards } from '../../hazards/windows.ts';
import type { GroupId } from './groups.ts';

interface Members {
  tables?: (typeof TABLES)[number][];
  /** These leave the group of their table, if they are in one. */
  apart?: (HazardId | GuessId | 'send-secrets')[];
}

const MEMBERS: Partial<Record<GroupId, Members>> = {
  code: {
    tables: [codeHazards],
    apart: [
      'git-config-program',
      'container-escape',
      'netcat-shell',
      'socat-shell',
      'root-shell',
      'invoke-expression',
      'encoded-command',
    ],
  },
  safety: { tables: [launchHazards], apart: ['leave-sandbox'] },
  secrets: {
    tables: [secretHazards],
    apart: [
      'git-credential-fill',
      'inline-send-secrets',
      'send-secrets',
      'guessed-secret-read',
      'guessed-secret-change',
    ],
  },
  history: {
    apart: [
      'git-force-push',
      'git-force-refspec',
      'git-lease-push-default',
      'git-lease-push',
      'git-force-delete-branch',
      'git-delete-remote-ref',
      'git-delete-ref',
      'git-amend',
      'git-filter-history',
      'git-lfs-migrate',
      'git-expire-reflog',
      'git-prune-now',
      'forge-force-sync',
      'other-force-push',
      'bfg',
      'jj-abandon-operations',
    ],
  },
  data: {
    tables: [
      gitHazards,
      versionControlHazards,
      databaseHazards,
      migrationHazards,
      containerHazards,
      storeHazards,
      backupHazards,
      diskHazards,
    ],
    apart: [
      'shred',
      'tar-remove-files',
      'truncate-file',
      'inline-delete-tree',
      'forge-delete-repo',
      'forge-delete-data',
      'secret-store-delete',
      'gpg-delete-secret',
      'windows-erase-disk',
      'format-drive',
      'wipe-free-space',
      'delete-backups',
      'clear-file',
      'guessed-loss',
      'guessed-removal',
    ],
  },
  systems: {
    tables: [
      clusterHazards,
      cloudHazards,
      serviceHazards,
      requestHazards,
      remoteHazards,
      forgeHazards,
    ],
    apart: [
      'swarm-change',
      'sql-change-access',
      'redis-reconfigure',
      'platform-deploy',
      'vercel-production',
      'deploy-subcommand',
      'deploy-script',
      'deploy-task',
      'git-push-deploy',
      'migrate-deployed',
      'guessed-reach',
    ],
  },
  publishing: {
    tables: [publishingHazards],
    apart: [
      'git-send',
      'forge-merge',
      'forge-create-repo',
      'send-mail',
      'send-message',
      'send-money',
      'public-paste',
    ],
  },
  computer: {
    tables: [fileHazards, persistenceHazards, privilegeHazards, windowsHazards],
    apart: ['open-tunnel', 'share-terminal'],
  },
  tools: { apart: ['agent-plugin'] },
};

const groupsById = once(() => {
  const members = Object.entries(MEMBERS) as [GroupId, Members][];
  const groups = new Map<string, GroupId>();
  for (const [group, { tables = [] }] of members) {
    for (const table of tables) for (const { id } of table.rows()) groups.set(id, group);
  }
  for (const [group, { apart = [] }] of members) for (const id of apart) groups.set(id, group);
  return groups;
});

export const groupOfHazard = (id: string): GroupId | undefined => groupsById().get(id);
