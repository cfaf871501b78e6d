import type { Invocation } from '../shell/invocations.ts';
import { hazardTable } from './hazard.ts';

const reason = 'Prints a stored credential';

/** The subcommands of gcloud, az and heroku that print a token or a secret. */
const PRINTS_TOKEN =
  /print-(access|identity)-token|secrets versions access|get-access-token|keyvault secret show|auth:token|config:get|pg:credentials|storage account keys list|acr credential show/;
/** An output format that shows the values, and not only the names. */
const FULL_OUTPUT = /(-[a-zA-Z]*o|--output)[ =]?(yaml|json|go-template)/;

/** Reading a key from a file depends on the path, and is judged in `file-risk.ts`. */
export const secretHazards = hazardTable({
  programs: `
    ansible-vault aws az bao bw chamber doppler gcloud gh gopass gpg heroku infisical
    keepassxc-cli kubectl lpass oc op pass passage railway secret-tool security sops vault`,
  rows: () => [
    {
      id: 'forge-token',
      risk: 'high',
      reason,
      program: 'gh',
      subcommand: 'auth token',
      examples: ['gh auth token'],
    },
    {
      id: 'forge-status-token',
      risk: 'high',
      reason,
      program: 'gh',
      subcommand: 'auth status',
      anyFlag: '-t --show-token',
      examples: ['gh auth status --show-token'],
    },
    {
      id: 'aws-secret',
      risk: 'high',
      reason,
      program: 'aws',
      subcommand:
        'secretsmanager get-secret-value|secretsmanager batch-get-secret-value|sts get-session-token|configure export-credentials|configure get aws_secret_access_key',
      examples: [
        'aws secretsmanager get-secret-value --secret-id production',
        'aws configure export-credentials',
      ],
    },
    {
      id: 'aws-decrypt',
      risk: 'high',
      reason,
      program: 'aws',
      anyFlag: '--with-decryption',
      examples: ['aws ssm get-parameter --name password --with-decryption'],
    },
    {
      id: 'cloud-token',
      risk: 'high',
      reason,
      program: 'gcloud az heroku',
      line: PRINTS_TOKEN,
      examples: [
        'gcloud auth print-access-token',
        'az account get-access-token',
        'heroku auth:token',
      ],
    },
    {
      id: 'keychain-read',
      risk: 'high',
      reason,
      program: 'security',
      subcommand: 'find-generic-password|find-internet-password|dump-keychain|export',
      examples: ['security dump-keychain -d', 'security find-generic-password -w -s login'],
    },
    {
      id: 'secret-store-read',
      risk: 'high',
      reason,
      program: 'vault bao op pass gopass passage secret-tool bw lpass keepassxc-cli chamber',
      subcommand: 'read|kv get|item get|show|lookup|get|export|document get|list items',
      examples: [
        'vault kv get secret/production',
        'op read op://vault/item/password',
        'pass show email',
        'bw export',
        'secret-tool lookup service email',
      ],
    },
    {
      id: 'decrypt-secrets',
      risk: 'high',
      reason,
      program: 'sops ansible-vault',
      line: /(^| )(-[a-z]*d[a-z]*|--decrypt|decrypt|view)( |$)/,
      examples: ['sops --decrypt secrets.yaml', 'ansible-vault view secrets.yml'],
    },
    {
      id: 'secret-store-change',
      risk: 'medium',
      reason: 'Changes a shared store of secrets',
      program: 'vault bao',
      subcommand:
        'write|kv put|kv patch|policy write|auth disable|operator seal|operator rekey|token revoke|lease revoke',
      examples: [
        'vault kv put secret/production password=new',
        'vault operator seal',
        'vault token revoke -self',
      ],
    },
    {
      id: 'secret-store-print',
      risk: 'high',
      reason,
      program: 'doppler infisical heroku railway',
      when: listsValues,
      unlessFlag: '--only-names --set',
      examples: [
        'doppler secrets',
        'infisical export',
        'heroku config --app shop',
        'railway variables',
      ],
    },
    {
      id: 'secret-store-delete',
      risk: 'high',
      reason: 'Deletes secrets for good',
      program: 'pass gopass op bw doppler infisical security',
      operand: /^(rm|delete(-.+)?)$/,
      unlessLine: /^run /,
      examples: [
        'pass rm -rf email',
        'op item delete email',
        'bw delete item 1 --permanent',
        'doppler projects delete shop',
        'infisical secrets delete TOKEN',
        'security delete-keychain login.keychain',
      ],
    },
    {
      id: 'gpg-export-secret',
      risk: 'high',
      reason: 'Exports private keys',
      program: 'gpg',
      anyFlag: '--export-secret-keys --export-secret-subkeys',
      examples: ['gpg --export-secret-keys'],
    },
    {
      id: 'gpg-delete-secret',
      risk: 'high',
      reason: 'Deletes private keys',
      program: 'gpg',
      anyFlag: '--delete-secret-key --delete-secret-keys --delete-secret-and-public-key',
      examples: ['gpg --delete-secret-keys dev@example.com'],
    },
    {
      id: 'cluster-secrets',
      risk: 'medium',
      reason: 'Prints the secrets of a cluster',
      program: 'kubectl oc',
      subcommand: 'get secret|get secrets',
      line: FULL_OUTPUT,
      examples: ['kubectl get secrets -o yaml'],
    },
    {
      id: 'cluster-login',
      risk: 'high',
      reason,
      program: 'kubectl oc',
      subcommand: 'config view',
      anyFlag: '--raw --flatten',
      examples: ['kubectl config view --raw'],
    },
  ],
});

/** With no verb after it, each of these prints every secret with its value. */
function listsValues({ operands }: Invocation): boolean {
  return /^(secrets|export|config|variables)$/.test(operands.join(' '));
}
