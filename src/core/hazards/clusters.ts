import { hazardTable } from './hazard.ts';

const KUBECTL = 'kubectl oc';

/** `delete` of a namespace, a volume or its claim, a resource definition or a node. */
const DELETES_STORED_DATA =
  /\bdelete (.*[ ,])?(ns|namespaces?|projects?|pvc?|persistentvolume\w*|volumesnapshots?|crds?|customresourcedefinitions?|nodes?)[ /,]/;

export const clusterHazards = hazardTable({
  programs: `
    argocd colima flux helm helmfile incus k3d k3s-uninstall.sh kind kops kubeadm kubectl limactl
    lxc minikube multipass oc pct qm rke2-uninstall.sh skaffold talosctl vagrant wsl`,
  rows: () => [
    {
      id: 'cluster-delete-data',
      risk: 'high',
      reason: 'Deletes a namespace or stored data',
      program: KUBECTL,
      subcommand: 'delete',
      line: DELETES_STORED_DATA,
      examples: [
        'kubectl delete namespace production',
        'kubectl delete pvc data',
        'oc delete namespace production',
      ],
    },
    {
      id: 'cluster-delete',
      risk: 'medium',
      reason: 'Deletes cluster resources',
      program: KUBECTL,
      subcommand: 'delete|drain',
      examples: [
        'kubectl delete deployment api',
        'kubectl drain node-1',
        'oc delete deployment api',
      ],
    },
    {
      id: 'cluster-change',
      risk: 'medium',
      reason: 'Changes what runs in a cluster',
      program: KUBECTL,
      subcommand:
        'apply|create|replace|patch|edit|scale|set|run|cordon|taint|label|annotate|expose|autoscale|certificate approve|rollout restart|rollout undo',
      examples: [
        'kubectl apply -f k8s/',
        'kubectl scale deployment api --replicas=0',
        'kubectl rollout restart deployment api',
        'kubectl create -f k8s/',
        'kubectl replace -f k8s/',
        'kubectl edit deployment api',
        'kubectl patch deployment api --patch-file patch.yml',
        'kubectl set image deployment/api api=api:2',
        'kubectl run job --image=alpine',
        'kubectl cordon node-1',
        'kubectl rollout undo deployment api',
      ],
    },
    {
      id: 'cluster-exec',
      risk: 'medium',
      reason: 'Runs commands in a cluster',
      program: KUBECTL,
      subcommand: 'exec|debug|cp',
      examples: [
        'kubectl exec -it api -- sh',
        'kubectl debug api -it --image=alpine',
        'kubectl cp notes.md api:/srv',
      ],
    },
    {
      id: 'release-uninstall',
      risk: 'medium',
      reason: 'Removes a release from a cluster',
      program: 'helm helmfile flux argocd',
      subcommand: 'uninstall|un|del|delete|destroy|app delete',
      examples: [
        'helm uninstall api',
        'helm delete api',
        'helmfile destroy',
        'flux uninstall',
        'argocd app delete api',
      ],
    },
    {
      id: 'release-install',
      risk: 'medium',
      reason: 'Changes what runs in a cluster',
      program: 'helm helmfile argocd skaffold',
      subcommand: 'install|upgrade|rollback|apply|sync|app sync|app rollback|deploy|run',
      examples: [
        'helm upgrade --install api ./chart',
        'helm install api ./chart',
        'helm rollback api 1',
        'helmfile apply',
        'argocd app sync api',
        'skaffold deploy',
      ],
    },
    {
      id: 'delete-cluster',
      risk: 'medium',
      reason: 'Deletes a local cluster',
      program: 'minikube kind k3d',
      subcommand: 'delete|cluster delete',
      examples: ['minikube delete', 'kind delete cluster', 'k3d cluster delete'],
    },
    {
      id: 'delete-machine',
      risk: 'high',
      reason: 'Deletes a cluster or virtual machine with its data',
      program: 'vagrant kubeadm kops talosctl multipass lxc incus qm pct colima limactl',
      subcommand: 'delete|reset|destroy|purge',
      examples: [
        'vagrant destroy -f',
        'kubeadm reset',
        'kops delete cluster production --yes',
        'talosctl reset',
        'multipass purge',
        'lxc delete api',
        'qm destroy 100',
      ],
    },
    {
      id: 'uninstall-cluster',
      risk: 'high',
      reason: 'Deletes a cluster or virtual machine with its data',
      program: 'k3s-uninstall.sh rke2-uninstall.sh',
      examples: ['k3s-uninstall.sh'],
    },
    {
      id: 'unregister-distribution',
      risk: 'high',
      reason: 'Deletes a cluster or virtual machine with its data',
      program: 'wsl',
      anyFlag: '--unregister',
      examples: ['wsl --unregister Ubuntu'],
    },
  ],
});
