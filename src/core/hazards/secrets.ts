import { hazardTable } from './hazard.ts';

const reason = 'Prints a stored credential';

/** The subcommands of gcloud, az and heroku that print a token or a secret. */
const PRINTS_TOKEN =
  /print-(access|identity)-token|secrets versions access|get-access-token|keyvault secret show|auth:token/;
/** An output format that shows the values, and not only the names. */
const FULL_OUTPUT = /(-o|--output)[ =]?(yaml|json|go-template)/;

/** Reading a key from a file depends on the path, and is judged in `file-risk.ts`. */
export const secretHazards = hazardTable({
  programs: 'aws az bw gcloud gh gpg heroku kubectl oc op pass secret-tool security vault',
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
        'secretsmanager get-secret-value|configure export-credentials|configure get aws_secret_access_key',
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
      program: 'vault op pass secret-tool bw',
      subcommand: 'read|kv get|item get|show|lookup|get|export',
      examples: [
        'vault kv get secret/production',
        'op read op://vault/item/password',
        'pass show email',
        'bw export',
        'secret-tool lookup service email',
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
      id: 'cluster-secrets',
      risk: 'medium',
      reason: 'Prints the secrets of a cluster',
      program: 'kubectl oc',
      subcommand: 'get secret|get secrets',
      line: FULL_OUTPUT,
      examples: ['kubectl get secrets -o yaml'],
    },
  ],
});
