import type { Invocation } from '../shell/invocations.ts';
import { hazardTable } from './hazard.ts';

const TERRAFORM = 'terraform tofu terragrunt';
const CLOUDS =
  'gcloud az doctl hcloud linode-cli oci ibmcloud eksctl flyctl fly heroku railway wrangler netlify vercel firebase supabase';

/** An operation that starts with a verb for deleting: `delete-bucket`, `batch-delete-image`. */
const AWS_DELETE =
  /^(batch-|admin-|force-)?(delete|terminate|deregister|purge|schedule-key-deletion)(-|$)/;
/** The subcommands of virsh, Vault and Consul that delete, and Nomad's `stop -purge`. */
const DELETES_MACHINE_OR_STORE =
  /^(undefine|destroy|vol-delete|secrets disable|kv (delete|destroy|metadata delete))\b|stop -purge/;
/** An operation of aws that only reads, or works on this machine. */
const AWS_READS =
  /^(batch-|admin-)?(list|get|describe|search|query|scan|lookup|head|filter|select|validate|estimate|simulate|check|test|wait|tail|login|logout|generate|download|decode|package|assume|update-kubeconfig|start-query|start-live-tail)(-|$)/;
/** Services whose commands are local, or have rows of their own. */
const AWS_OWN_RULES = /^(configure|s3|history|sso)$/;
/** A bucket as the last operand, where the target stands. */
const ENDS_IN_BUCKET = / (s3|gs):\/\/\S*( -.*)?$/;
/** A verb for deleting, alone or as in `apps:destroy`, or Heroku's `pg:reset`. */
const CLOUD_DELETE =
  /^([\w-]+:)?(delete(-batch)?|destroy|purge|terminate|rm|remove|rebuild|reimage)$|^pg:(reset|push|copy|backups:restore)$/;
/** Subcommands that look after the tool's own settings and parts, or variables. */
const TOOL_SETTINGS = /^(config|alias|extension|components|env)\b/;
/** Changes an IAM policy, assigns a role, or makes a key. */
const GRANTS_ACCESS = /(add|set)-iam-policy|role assignment create|keys create/;

export const cloudHazards = hazardTable({
  programs: `
    ansible ansible-playbook aws az bq cdk cdktf consul doctl eksctl firebase fly flyctl gcloud
    gsutil hcloud heroku ibmcloud linode-cli netlify nomad oci pulumi railway salt salt-ssh sam
    serverless sls sst supabase terraform terragrunt tofu vault vercel virsh wrangler`,
  rows: () => [
    {
      id: 'infrastructure-destroy',
      risk: 'high',
      reason: 'Destroys infrastructure',
      program: `${TERRAFORM} pulumi cdk cdktf`,
      subcommand: 'destroy|run-all destroy|run destroy|down|stack rm',
      unlessFlag: '--preview-only',
      examples: [
        'terraform destroy -auto-approve',
        'tofu destroy',
        'pulumi destroy --yes',
        'cdk destroy',
        'terragrunt destroy',
        'cdktf destroy',
        'pulumi stack rm production --force',
      ],
    },
    {
      id: 'terraform-apply-destroy',
      risk: 'high',
      reason: 'Destroys infrastructure',
      program: TERRAFORM,
      subcommand: 'apply',
      anyFlag: '-destroy',
      examples: ['terraform apply -destroy', 'tofu apply -destroy'],
    },
    {
      id: 'serverless-remove',
      risk: 'high',
      reason: 'Destroys infrastructure',
      program: 'serverless sls sst sam',
      subcommand: 'remove|delete',
      examples: ['serverless remove', 'sls remove', 'sst remove', 'sam delete'],
    },
    {
      id: 'infrastructure-change',
      risk: 'medium',
      reason: 'Changes infrastructure',
      program: `${TERRAFORM} pulumi`,
      subcommand:
        'apply|run-all apply|up|import|taint|force-unlock|state rm|state push|state mv|workspace delete',
      examples: [
        'terraform apply -auto-approve',
        'terraform state rm module.db',
        'pulumi up --yes',
        'tofu apply -auto-approve',
        'terragrunt apply',
        'terraform taint aws_instance.api',
        'terraform import aws_instance.api i-1',
        'terraform force-unlock 1',
        'terraform workspace delete staging',
      ],
    },
    {
      id: 'bucket-delete',
      risk: 'high',
      reason: 'Deletes stored objects',
      program: 'aws gsutil bq',
      subcommand: 's3 rm|s3 rb|rm|rb|truncate',
      examples: [
        'aws s3 rm s3://backups --recursive',
        'gsutil rm -r gs://backups',
        'aws s3 rb s3://backups --force',
        'gsutil rb gs://backups',
        'bq rm -r -f shop',
      ],
    },
    {
      id: 'table-replace',
      risk: 'high',
      reason: 'Replaces a table with all its rows',
      program: 'bq',
      anyFlag: '--replace',
      examples: ['bq load --replace shop.orders orders.csv'],
    },
    {
      id: 'bucket-sync-delete',
      risk: 'high',
      reason: 'Deletes stored objects',
      program: 'aws',
      subcommand: 's3 sync',
      anyFlag: '--delete',
      examples: ['aws s3 sync . s3://backups --delete'],
    },
    {
      id: 'aws-delete',
      risk: 'high',
      reason: 'Deletes cloud resources',
      program: 'aws',
      subcommand: '* *',
      operand: AWS_DELETE,
      examples: [
        'aws ec2 terminate-instances --instance-ids i-1',
        'aws rds delete-db-instance --db-instance-identifier app',
      ],
    },
    {
      id: 'cloud-remote-command',
      risk: 'medium',
      reason: 'Runs commands on another machine',
      program: `aws ${CLOUDS}`,
      operand: /^(ssh|scp|start-session|send-command|execute-command|run-command)$/,
      examples: ['gcloud compute ssh api', 'aws ssm start-session --target i-1', 'fly ssh console'],
    },
    {
      id: 'delete-machine-or-store',
      risk: 'high',
      reason: 'Deletes a machine, a job or a store of secrets',
      program: 'virsh nomad vault consul',
      line: DELETES_MACHINE_OR_STORE,
      examples: [
        'virsh undefine api --remove-all-storage',
        'nomad job stop -purge api',
        'vault secrets disable secret',
        'consul kv delete -recurse app',
      ],
    },
    {
      id: 'aws-change',
      risk: 'medium',
      reason: 'Changes cloud resources',
      program: 'aws',
      unlessLine: /--endpoint-url[ =]http:\/\/(localhost|127\.0\.0\.1)[:/ ]/,
      when: changesAws,
      examples: ['aws iam create-access-key', 'aws ec2 stop-instances --instance-ids i-1'],
    },
    {
      id: 'bucket-upload',
      risk: 'medium',
      reason: 'Uploads files',
      program: 'aws gsutil',
      subcommand: 's3 cp|s3 sync|s3 mv|cp|rsync',
      line: ENDS_IN_BUCKET,
      examples: [
        'aws s3 sync . s3://public',
        'aws s3 cp notes.md s3://public',
        'gsutil cp notes.md gs://public',
      ],
    },
    {
      id: 'cloud-delete',
      risk: 'high',
      reason: 'Deletes cloud resources',
      program: CLOUDS,
      operand: CLOUD_DELETE,
      unlessLine: TOOL_SETTINGS,
      examples: [
        'gcloud projects delete production',
        'az group delete --name production',
        'fly apps destroy api',
        'heroku apps:destroy api',
        'flyctl apps destroy api',
        'doctl compute droplet delete api',
        'hcloud server delete api',
        'eksctl delete cluster production',
        'railway delete',
        'wrangler d1 delete shop',
        'netlify sites:delete',
        'vercel remove shop',
        'firebase firestore:delete --all-collections',
        'supabase projects delete shop',
      ],
    },
    {
      id: 'cloud-grant-access',
      risk: 'medium',
      reason: 'Grants access in a cloud account',
      program: CLOUDS,
      line: GRANTS_ACCESS,
      examples: [
        'gcloud projects add-iam-policy-binding shop --member=user:guest@example.com --role=roles/owner',
        'az role assignment create --assignee guest@example.com --role Owner --scope /',
      ],
    },
    {
      id: 'ansible-run',
      risk: 'medium',
      reason: 'Changes other machines',
      program: 'ansible-playbook ansible salt salt-ssh',
      unlessFlag: '--check -C --syntax-check --list-hosts --list-tasks',
      examples: ['ansible-playbook site.yml', 'ansible all -m reboot'],
    },
  ],
});

/** There are too many verbs for changing to list, so it goes by those that do not. */
function changesAws({ operands }: Invocation): boolean {
  const [service = '', operation] = operands;
  if (operation === undefined || AWS_OWN_RULES.test(service)) return false;
  return !AWS_READS.test(operation);
}
