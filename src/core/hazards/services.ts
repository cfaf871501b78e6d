// Tools that are nothing but the client of a hosted service, so that any change is a shared one.
import { hasWord } from '../base/word-lists.ts';
import type { Invocation } from '../shell/invocations.ts';
import { hazardTable } from './hazard.ts';
import { subcommandNames } from './subcommand-names.ts';

const CLIENTS = `
  airflow aliyun amplify argo argocd auth0 az azd bao cf civo confluent consul contentful convex
  databricks doctl dokku doppler eas eb eksctl etcdctl exo fastly firebase flux fly flyctl gcloud
  hasura hcloud heroku ibmcloud infisical istioctl kaggle kn kops koyeb linode-cli modal mongocli
  neonctl netlify nomad oci openstack pct prefect pscale pulsar-admin pveum qm rabbitmqctl railway
  rancher render sanity scw sentry-cli sf shopify shorebird sky stripe supabase temporal tkn turso
  twilio upctl vault vercel vultr-cli wandb wrangler yc`;
const CHANGES = `
  create update replace set unset put patch add rm apply start stop restart reboot shutdown poweroff
  deallocate scale resize upgrade rollback enable disable attach detach assign grant move rename
  import seal unseal bootstrap install uninstall suspend resume change up on off cancel pause unpause
  trigger submit invoke execute rebuild reimage restore reset kill swap transfer copy push launch retry
  rerun approve lock unlock renew`;
const READS = 'list ls get show describe status logs view help diff';
/** The first words of commands that work on this machine alone. */
const LOCAL = `
  config configure alias extension components plugin plugins auth login context completion init
  start stop update upgrade emulators git dev migration bicep aks-preview setup listen trigger`;

export const serviceHazards = hazardTable({
  programs: CLIENTS,
  rows: () => [
    {
      id: 'service-change',
      risk: 'medium',
      reason: 'Changes resources of a hosted service',
      program: CLIENTS,
      unlessFlag: '--local --export -h',
      when: changesService,
      examples: [
        'gcloud compute instances stop api',
        'az vm deallocate --name api --resource-group shop',
        'heroku ps:scale web=0',
        'fly secrets set STAGE=production',
        'vercel env rm STAGE production',
        'eksctl create cluster',
        'nomad job stop api',
        'airflow dags trigger billing',
        'argo submit job.yml',
        'contentful space create --name shop',
        'convex import --table users users.jsonl',
        'hasura metadata apply',
        'kaggle datasets create',
        'kn service create api --image example/api',
        'modal app stop shop',
        'mongocli iam projects create shop',
        'prefect deployment run billing/nightly',
        'pulsar-admin topics create orders',
        'rancher clusters create shop',
        'sanity dataset create staging',
        'sentry-cli releases set-commits 1.0.0 --auto',
        'sf data create record --sobject Account --values Name=Shop',
        'shopify theme push',
        'shorebird patch android',
        'sky launch task.yaml',
        'stripe refunds create --charge ch_1',
        'temporal workflow cancel --workflow-id 1',
        'tkn pipeline start release',
        'twilio api:core:messages:create --to +15550100 --body Hello',
        'wandb artifact put model.pt',
      ],
    },
  ],
});

function changesService(invocation: Invocation): boolean {
  const names = subcommandNames(invocation);
  const [first = []] = names;
  if (first.length === 1 && hasWord(LOCAL, first.join(''))) return false;
  // `az account set` picks the subscription, and `az aks install-cli` downloads kubectl.
  if (
    /^(account set|aks install-cli|git:|plugins:|emulators:|profiles:|migration up)/.test(
      invocation.operands.join(' '),
    )
  ) {
    return false;
  }

  // With no machine's name after it, it starts the tool's own server here.
  if (/^server start(-dev)?$/.test(invocation.operands.join(' '))) return false;

  // As the first word, `run` is a product's name or starts a program here.
  if (names.slice(1).some((name) => name.join() === 'run')) return !names.some(isReading);

  const verb = names.flat().find((word) => hasWord(CHANGES, word) || hasWord(READS, word));
  return verb !== undefined && hasWord(CHANGES, verb) && !names.some(isReading);
}

const isReading = (name: readonly string[]): boolean => hasWord(READS, name[0] ?? '');
