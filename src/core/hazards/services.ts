// Tools that are nothing but the client of a hosted service, so that any change is a shared one.
import { hasWord } from '../base/word-lists.ts';
import type { Invocation } from '../shell/invocations.ts';
import { hazardTable } from './hazard.ts';
import { subcommandNames } from './subcommand-names.ts';

const CLIENTS = `
  gcloud az doctl hcloud linode-cli oci ibmcloud eksctl flyctl fly heroku railway wrangler netlify
  vercel firebase supabase openstack exo scw vultr-cli civo upctl aliyun yc cf kops doppler infisical
  vault bao consul nomad etcdctl pscale neonctl turso databricks confluent argocd flux istioctl
  render koyeb dokku fastly auth0 pveum qm pct rabbitmqctl`;
const CHANGES = `
  create update replace set unset put patch add rm apply start stop restart reboot shutdown poweroff
  deallocate scale resize upgrade rollback enable disable attach detach assign grant move rename
  import seal unseal bootstrap install uninstall suspend resume change`;
const READS = 'list ls get show describe status logs view help';
/** The first words of commands that work on this machine alone. */
const LOCAL = `
  config configure alias extension components plugin plugins auth login context completion init
  start stop update upgrade emulators git dev migration bicep aks-preview setup`;

export const serviceHazards = hazardTable({
  programs: `
    aliyun argocd auth0 az bao cf civo confluent consul databricks doctl dokku doppler eksctl
    etcdctl exo fastly firebase flux fly flyctl gcloud hcloud heroku ibmcloud infisical istioctl
    kops koyeb linode-cli neonctl netlify nomad oci openstack pct pscale pveum qm rabbitmqctl
    railway render scw supabase turso upctl vault vercel vultr-cli wrangler yc`,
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
      ],
    },
  ],
});

function changesService(invocation: Invocation): boolean {
  const names = subcommandNames(invocation);
  const [first = []] = names;
  if (first.length === 1 && hasWord(LOCAL, first.join(''))) return false;
  // `az account set` picks the subscription, and `az aks install-cli` downloads kubectl.
  if (/^(account set|aks install-cli|git:|plugins:)/.test(invocation.operands.join(' '))) {
    return false;
  }

  const verb = names.flat().find((word) => hasWord(CHANGES, word) || hasWord(READS, word));
  return verb !== undefined && hasWord(CHANGES, verb) && !names.some(isReading);
}

const isReading = (name: readonly string[]): boolean => hasWord(READS, name[0] ?? '');
