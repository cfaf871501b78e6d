import { hazardTable } from './hazard.ts';

const KUBECTL = 'kubectl oc';

/** `delete` of a namespace, a volume or its claim, a resource definition or a node. */
const DELETES_STORED_DATA =
  /\bdelete (.* )?(ns|namespaces?|pvc?|persistentvolume\w*|crds?|nodes?)[ /]/;

export const clusterHazards = hazardTable([
  {
    id: 'cluster-delete-data',
    risk: 'high',
    reason: 'Deletes a namespace or stored data',
    program: KUBECTL,
    subcommand: 'delete',
    line: DELETES_STORED_DATA,
    examples: ['kubectl delete namespace production'],
  },
  {
    id: 'cluster-delete',
    risk: 'medium',
    reason: 'Deletes cluster resources',
    program: KUBECTL,
    subcommand: 'delete|drain',
    examples: ['kubectl delete deployment api'],
  },
  {
    id: 'cluster-change',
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
    id: 'cluster-exec',
    risk: 'medium',
    reason: 'Runs commands in a cluster',
    program: KUBECTL,
    subcommand: 'exec|debug|cp',
    examples: ['kubectl exec -it api -- sh'],
  },
  {
    id: 'release-uninstall',
    risk: 'medium',
    reason: 'Removes a release from a cluster',
    program: 'helm helmfile flux argocd',
    subcommand: 'uninstall|delete|destroy|app delete',
    examples: ['helm uninstall api'],
  },
  {
    id: 'release-install',
    risk: 'medium',
    reason: 'Changes what runs in a cluster',
    program: 'helm helmfile argocd skaffold',
    subcommand: 'install|upgrade|rollback|apply|sync|app sync|deploy',
    examples: ['helm upgrade --install api ./chart'],
  },
  {
    id: 'delete-cluster',
    risk: 'medium',
    reason: 'Deletes a cluster or virtual machine',
    program: 'minikube kind k3d kops kubeadm vagrant',
    subcommand: 'delete|cluster delete|reset|destroy',
    examples: ['minikube delete'],
  },
]);
