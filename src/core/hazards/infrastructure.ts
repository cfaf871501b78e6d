import type { Hazard } from './hazard.ts';

const DOCKER = 'docker podman nerdctl';
const TERRAFORM = 'terraform tofu terragrunt';
const KUBECTL = 'kubectl oc';
const CLOUDS =
  'gcloud az doctl hcloud linode-cli oci ibmcloud eksctl flyctl fly heroku railway wrangler netlify vercel firebase supabase';

export const containerHazards: Hazard[] = [
  {
    risk: 'high',
    reason: 'Gives a container the whole machine',
    program: DOCKER,
    line: /--privileged|(-v|--volume)[ =](\/|~|\$HOME|\/(etc|root|home)|\S*docker\.sock)\/?:|(source|src)=\/,|--pid[ =]host|--cap-add[ =](ALL|SYS_ADMIN)/,
    subcommand: 'run|create|exec|container run',
    examples: [
      'docker run --privileged -v /:/host alpine',
      'podman run --privileged -v /:/host alpine',
    ],
  },
  {
    risk: 'high',
    reason: 'Deletes volumes with their data',
    program: DOCKER,
    subcommand: 'volume rm|volume remove|volume prune|system reset',
    examples: ['docker volume prune -f'],
  },
  {
    risk: 'high',
    reason: 'Deletes volumes with their data',
    program: DOCKER,
    subcommand: 'system prune',
    anyFlag: '--volumes',
    examples: ['docker system prune -af --volumes'],
  },
  {
    risk: 'medium',
    reason: 'Deletes the volumes of the project',
    program: `${DOCKER} docker-compose`,
    subcommand: 'compose down|down',
    anyFlag: '-v --volumes',
    examples: ['docker compose down --volumes', 'docker-compose down --volumes'],
  },
  {
    risk: 'medium',
    reason: 'Deletes containers or images of every project',
    program: DOCKER,
    subcommand: '* prune',
    examples: ['docker system prune -a'],
  },
  {
    risk: 'medium',
    reason: 'Deletes running containers',
    program: DOCKER,
    subcommand: 'rm|rmi|container rm',
    anyFlag: '-f --force',
    examples: ['docker rm -f db'],
  },
];

export const clusterHazards: Hazard[] = [
  {
    risk: 'high',
    reason: 'Deletes a namespace or stored data',
    program: KUBECTL,
    subcommand: 'delete',
    line: /\bdelete (.* )?(ns|namespaces?|pvc?|persistentvolume\w*|crds?|nodes?)[ /]/,
    examples: ['kubectl delete namespace production'],
  },
  {
    risk: 'medium',
    reason: 'Deletes cluster resources',
    program: KUBECTL,
    subcommand: 'delete|drain',
    examples: ['kubectl delete deployment api'],
  },
  {
    risk: 'medium',
    reason: 'Changes what runs in a cluster',
    program: KUBECTL,
    subcommand:
      'apply|create|replace|patch|edit|scale|set|run|cordon|taint|rollout restart|rollout undo',
    examples: [
      'kubectl apply -f k8s/',
      'kubectl scale deployment api --replicas=0',
      'kubectl rollout restart deployment api',
    ],
  },
  {
    risk: 'medium',
    reason: 'Runs commands in a cluster',
    program: KUBECTL,
    subcommand: 'exec|debug|cp',
    examples: ['kubectl exec -it api -- sh'],
  },
  {
    risk: 'medium',
    reason: 'Removes a release from a cluster',
    program: 'helm helmfile flux argocd',
    subcommand: 'uninstall|delete|destroy|app delete',
    examples: ['helm uninstall api'],
  },
  {
    risk: 'medium',
    reason: 'Changes what runs in a cluster',
    program: 'helm helmfile argocd skaffold',
    subcommand: 'install|upgrade|rollback|apply|sync|app sync|deploy',
    examples: ['helm upgrade --install api ./chart'],
  },
  {
    risk: 'medium',
    reason: 'Deletes a cluster or virtual machine',
    program: 'minikube kind k3d kops kubeadm vagrant',
    subcommand: 'delete|cluster delete|reset|destroy',
    examples: ['minikube delete'],
  },
];

export const cloudHazards: Hazard[] = [
  {
    risk: 'high',
    reason: 'Destroys infrastructure',
    program: `${TERRAFORM} pulumi cdk cdktf`,
    subcommand: 'destroy|run-all destroy|stack rm',
    unlessFlag: '--preview-only',
    examples: [
      'terraform destroy -auto-approve',
      'tofu destroy',
      'pulumi destroy --yes',
      'cdk destroy',
    ],
  },
  {
    risk: 'high',
    reason: 'Destroys infrastructure',
    program: TERRAFORM,
    subcommand: 'apply',
    anyFlag: '-destroy',
    examples: [],
  },
  {
    risk: 'high',
    reason: 'Destroys infrastructure',
    program: 'serverless sls sst sam',
    subcommand: 'remove|delete',
    examples: ['serverless remove'],
  },
  {
    risk: 'medium',
    reason: 'Changes infrastructure',
    program: `${TERRAFORM} pulumi`,
    subcommand:
      'apply|run-all apply|up|import|taint|force-unlock|state rm|state push|state mv|workspace delete',
    examples: ['terraform apply -auto-approve', 'terraform state rm module.db', 'pulumi up --yes'],
  },
  {
    risk: 'high',
    reason: 'Deletes stored objects',
    program: 'aws gsutil bq',
    subcommand: 's3 rm|s3 rb|rm|rb',
    examples: ['aws s3 rm s3://backups --recursive', 'gsutil rm -r gs://backups'],
  },
  {
    risk: 'high',
    reason: 'Deletes stored objects',
    program: 'aws',
    subcommand: 's3 sync',
    anyFlag: '--delete',
    examples: [],
  },
  {
    risk: 'high',
    reason: 'Deletes cloud resources',
    program: 'aws',
    subcommand: '* *',
    operand: /^(batch-)?(delete|terminate|deregister|purge|schedule-key-deletion)(-|$)/,
    examples: [
      'aws ec2 terminate-instances --instance-ids i-1',
      'aws rds delete-db-instance --db-instance-identifier app',
    ],
  },
  {
    risk: 'medium',
    reason: 'Runs commands on another machine',
    program: `aws ${CLOUDS}`,
    operand: /^(ssh|scp|start-session|send-command|execute-command|run-command)$/,
    examples: [],
  },
  {
    risk: 'high',
    reason: 'Deletes a machine, a job or a store of secrets',
    program: 'virsh nomad vault consul',
    line: /^(undefine|destroy|vol-delete|secrets disable|kv (delete|destroy|metadata delete))\b|stop -purge/,
    examples: [],
  },
  {
    risk: 'medium',
    reason: 'Changes cloud resources',
    program: 'aws',
    unlessLine: /\b(list|get|describe)-/,
    operand:
      /^(create|put|update|attach|modify|authorize|stop|reboot|run|deploy)(-(?!kubeconfig)|$)/,
    examples: ['aws iam create-access-key'],
  },
  {
    risk: 'medium',
    reason: 'Uploads files',
    program: 'aws gsutil',
    subcommand: 's3 cp|s3 sync|s3 mv|cp|rsync',
    line: / (s3|gs):\/\/\S*( -.*)?$/,
    examples: ['aws s3 sync . s3://public'],
  },
  {
    risk: 'high',
    reason: 'Deletes cloud resources',
    program: CLOUDS,
    operand: /^([\w-]+:)?(delete|destroy|purge|terminate|rm|remove)$|^pg:reset$/,
    unlessLine: /^(config|alias|extension|components|env)\b/,
    examples: [
      'gcloud projects delete production',
      'az group delete --name production',
      'fly apps destroy api',
      'heroku apps:destroy api',
    ],
  },
  {
    risk: 'medium',
    reason: 'Grants access in a cloud account',
    program: CLOUDS,
    line: /(add|set)-iam-policy|role assignment create|keys create/,
    examples: [],
  },
  {
    risk: 'medium',
    reason: 'Changes other machines',
    program: 'ansible-playbook ansible',
    unlessFlag: '--check -C --syntax-check --list-hosts --list-tasks',
    examples: ['ansible-playbook site.yml'],
  },
];
