// The built-in protections, as the hazards that each one groups.
import { once } from '../base/memo.ts';
import { hasWord } from '../base/word-lists.ts';
import type { Invocation } from '../shell/invocations.ts';
import type { Cause } from './assess.ts';
import { flagNames, ownName, subcommandNames } from './subcommand-names.ts';
import type { HazardId } from './table.ts';
import type { GuessId } from './verbs.ts';

export const BUILT_IN_NAMES = [
  'secrets',
  'history',
  'publishing',
  'infrastructure',
  'databases',
] as const;
export type BuiltInName = (typeof BUILT_IN_NAMES)[number];

export const isBuiltIn = (name: string): name is BuiltInName =>
  BUILT_IN_NAMES.some((each) => each === name);

type Id = HazardId | GuessId | 'send-secrets';

interface Group {
  /** What it stops, to follow "stops". */
  stops: string;
  hazards: Id[];
  /** Hazards that cover more than the protection does. A guess comes with its verb. */
  partly: Partial<Record<Id, (invocation: Invocation, verb: string) => boolean>>;
}

const DATABASE_WORDS = `
  db database databases datastore schema table tables keyspace collection migrate migration
  migrations sql pg postgres mysql mongo redis rds dynamodb firestore d1`;
const CLOUD_WORDS = `
  cluster clusters instance instances vm vms server servers stack infra infrastructure deployment
  environment bucket node nodes`;
/** Those among the clients of hosted services whose resources are machines, apps and clusters. */
const CLOUD_CLIENTS = `
  aliyun amplify argocd az azd cf civo doctl dokku eb eksctl exo fastly firebase flux fly flyctl
  gcloud hcloud heroku ibmcloud istioctl kn kops koyeb linode-cli netlify nomad oci openstack pct qm
  railway rancher render scw sky upctl vercel vultr-cli wrangler yc`;

/** One of these words is an argument, or a part of one such as `release:prod`. */
const says =
  (list: string) =>
  ({ words }: Invocation): boolean =>
    words.some((word) => word.split(/[:/=-]/).some((part) => hasWord(list, part)));

const hasVerb =
  (list: string) =>
  (_: Invocation, verb: string): boolean =>
    hasWord(list, verb);

/** One of these nouns is in the program's name, in a subcommand or in a flag. */
const isAbout =
  (nouns: string) =>
  (invocation: Invocation): boolean =>
    [ownName(invocation).name, ...subcommandNames(invocation), ...flagNames(invocation)]
      .flat()
      .some((part) => hasWord(nouns, part));

const tearsDown = hasVerb(
  'destroy teardown deprovision decommission terminate undeploy deallocate',
);

export const groups = once((): Record<BuiltInName, Group> => ({
  // Reading a file goes by its path, and is judged in `protections.ts`.
  secrets: {
    stops: 'reading .env files, keys and stored credentials',
    hazards: [
      'forge-token',
      'forge-status-token',
      'aws-secret',
      'aws-decrypt',
      'cloud-token',
      'keychain-read',
      'secret-store-read',
      'decrypt-secrets',
      'secret-store-print',
      'gpg-export-secret',
      'cluster-secrets',
      'cluster-login',
      'git-credential-fill',
      'inline-send-secrets',
      'send-secrets',
      'guessed-secret-read',
    ],
    partly: {},
  },
  history: {
    stops: 'force pushes, and deleting remote branches and tags',
    hazards: [
      'git-force-push',
      'git-force-refspec',
      'git-lease-push-default',
      'git-lease-push',
      'git-delete-remote-ref',
      'forge-force-sync',
      'other-force-push',
    ],
    partly: { 'forge-api-delete': says('refs branches tags'), 'forge-api-write': says('force') },
  },
  publishing: {
    stops: 'publishing or withdrawing packages, images and releases',
    hazards: [
      'publish-javascript',
      'delete-published',
      'publish-package',
      'withdraw-package',
      'upload-package',
      'push-artifact',
      'copy-image',
      'publish-jvm',
      'push-image',
      'build-and-push-image',
      'release-tool',
    ],
    partly: {
      'forge-release': says('release'),
      'forge-delete-data': says('release'),
      'forge-api-delete': says('releases packages'),
      'forge-api-write': says('releases'),
      'deploy-task': says('release publish'),
      'deploy-script': ({ program }) => !program.startsWith('deploy'),
      'deploy-subcommand': says('gh deliver release pilot supply'),
      'platform-deploy': says('publish submit'),
      'guessed-reach': hasVerb('publish release upload push distribute'),
      'guessed-removal': hasVerb('unpublish yank retire'),
    },
  },
  infrastructure: {
    stops: 'applying, changing or destroying cloud and cluster resources',
    hazards: [
      'infrastructure-destroy',
      'terraform-apply-destroy',
      'serverless-remove',
      'infrastructure-change',
      'bucket-delete',
      'bucket-sync-delete',
      'bucket-upload',
      'gsutil-mirror',
      'object-store-delete',
      'aws-delete',
      'aws-change',
      'delete-machine-or-store',
      'cloud-delete',
      'cloud-grant-access',
      'ansible-run',
      'cluster-delete-data',
      'cluster-delete',
      'cluster-change',
      'release-uninstall',
      'release-install',
      'delete-cluster',
      'delete-machine',
      'uninstall-cluster',
      'swarm-change',
      'platform-deploy',
      'vercel-production',
      'git-push-deploy',
    ],
    partly: {
      'service-change': ({ program }) => hasWord(CLOUD_CLIENTS, program),
      'mirror-delete': ({ program }) => program !== 'lftp',
      'deploy-task': says('deploy'),
      'deploy-script': ({ program }) => program.startsWith('deploy'),
      'deploy-subcommand': says('up'),
      'guessed-reach': hasVerb('deploy redeploy promote'),
      'guessed-loss': isAboutCloud,
      'guessed-removal': isAboutCloud,
    },
  },
  databases: {
    stops: 'dropping, resetting or emptying a database',
    hazards: [
      'sql-destroy',
      'sql-delete-many-rows',
      'postgres-drop',
      'mysqladmin-drop',
      'restore-over-data',
      'reset-write-ahead-log',
      'import-over-data',
      'redis-flush',
      'sql-load-dump',
      'redis-delete-many',
      'mongo-drop',
      'graph-or-series-drop',
      'migration-reset',
      'prisma-data-loss',
      'framework-drop-task',
      'django-flush',
      'migration-drop-all',
      'flyway-clean',
      'migration-down',
      'migration-to-nothing',
      'schema-push-forced',
      'site-reinstall',
      'table-replace',
    ],
    partly: {
      'aws-delete': isAbout(DATABASE_WORDS),
      'cloud-delete': isAbout(DATABASE_WORDS),
      'bucket-delete': ({ program }) => program === 'bq',
      'guessed-loss': isAbout(DATABASE_WORDS),
    },
  },
}));

function isAboutCloud(invocation: Invocation, verb: string): boolean {
  if (hasWord(CLOUD_CLIENTS, invocation.program)) return true;
  return tearsDown(invocation, verb) || isAbout(CLOUD_WORDS)(invocation);
}

/** Whether the built-in protection of that name, if there is one, takes in this cause. */
export function isInGroup(name: string, { concern, command }: Cause): boolean {
  if (!concern.id || !command || !isBuiltIn(name)) return false;

  const id = concern.id as Id;
  const { hazards, partly } = groups()[name];
  return hazards.includes(id) || (partly[id]?.(command.invocation, concern.verb ?? '') ?? false);
}
