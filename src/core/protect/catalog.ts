// What the guards of each built-in protection name. A program that is missing here gets guards
// from its hazards' examples, once a rule allows it.
import { once } from '../base/memo.ts';
import type { BuiltInName } from '../hazards/protection-groups.ts';

/**
 * Lists are separated by commas. A use is a real command without its program. Its subcommand comes
 * first, braces hold what only makes it an example, and brackets hold the mark, if it has one.
 */
export interface Tool {
  programs: string;
  /** Always guarded, where the project has the tool. */
  uses?: string;
  /** Guarded only where a rule for the tool lets them run. */
  rare?: string;
  /** The files or packages that show that a project has the first program. `*` is any project. */
  signs?: string;
  /** What is put before the program to start it. The first is the usual way. */
  launchers?: string;
  /** What people put between the program and its subcommand. */
  option?: string;
  /** The subcommand without a mark, where asking about that too is better than a gap. */
  harmless?: string;
  /** Harmless uses that look like guarded ones, and so may be asked about. */
  lookalikes?: string;
  /** It can do its harm without the network, and so within a sandbox. */
  isLocal?: boolean;
}

const NODE = 'npx, pnpm, pnpm exec, yarn, bunx';
const eachVerb = (group: string, rest: string, verbs: string): string =>
  verbs
    .split(' ')
    .map((verb) => `{${group} }[${verb}]{ ${rest}}`)
    .join(', ');
const statements = (before: string): string =>
  ['[DROP ]{TABLE users"}', '[TRUNCATE ]{users"}', '[DELETE FROM ]{users"}']
    .flatMap((statement) => [statement, statement.toLowerCase()])
    .map((statement) => `{${before} "}${statement}`)
    .join(', ');

export const tools = once((): Record<BuiltInName, Tool[]> => ({
  secrets: [
    { programs: 'gh', uses: 'auth token', signs: '*' },
    { programs: 'git', rare: 'credential fill' },
  ],
  history: [
    {
      programs: 'git',
      signs: '*',
      uses: `
          push {origin main }[--force], push {origin main }[-f], push {origin }[+]{main},
          push [--mirror], push {origin }[--delete]{ main}, push {origin }[-d]{ main},
          push {origin }[:]{main}, push [--prune]{ origin}, push [-uf]{ origin main}`,
      option: '-C .',
      harmless: 'push origin main',
      lookalikes: 'push origin main, -C . push, push --force --dry-run',
    },
  ],
  publishing: [
    {
      programs: 'npm',
      signs: '*',
      uses: 'publish, unpublish {name --force}',
      rare: 'deprecate {name unsafe}, dist-tag add {name@1.0.0 latest}, owner add {guest name}',
      option: '--silent',
      lookalikes: 'publish --dry-run',
    },
    {
      programs: 'pnpm',
      signs: 'pnpm-lock.yaml',
      uses: 'publish',
      rare: 'unpublish {name}',
      option: '-r',
    },
    { programs: 'yarn', signs: 'yarn.lock', uses: 'publish, npm publish' },
    { programs: 'bun', signs: 'bun.lock', uses: 'publish' },
    { programs: 'npm, pnpm, yarn, bun', rare: 'run release' },
    { programs: 'changeset', signs: '@changesets/cli', uses: 'publish', launchers: NODE },
    { programs: 'lerna', signs: 'lerna', uses: 'publish', launchers: NODE },
    { programs: 'vsce', signs: '@vscode/vsce, vsce', uses: 'publish', launchers: NODE },
    { programs: 'semantic-release', signs: 'semantic-release', uses: '{}', launchers: NODE },
    { programs: 'release-it', signs: 'release-it', uses: '{--ci}', launchers: NODE },
    {
      programs: 'cargo',
      signs: 'Cargo.toml',
      uses: 'publish, yank {--version 1.0.0}',
      option: '+stable',
      lookalikes: 'publish --dry-run',
    },
    {
      programs: 'twine',
      signs: 'pyproject.toml, setup.py',
      uses: 'upload {dist/app.whl}',
      launchers: 'python -m, uvx, uv run',
    },
    { programs: 'uv', signs: 'uv.lock', uses: 'publish' },
    { programs: 'poetry', signs: 'poetry.lock', uses: 'publish' },
    { programs: 'gem', signs: 'Gemfile', uses: 'push {app.gem}, yank {name -v 1.0.0}' },
    { programs: 'mvn, ./mvnw', signs: 'pom.xml', uses: '{clean }[deploy]' },
    { programs: './gradlew, gradle', signs: 'gradlew', uses: 'publish' },
    { programs: 'goreleaser', signs: '.goreleaser.yaml, .goreleaser.yml', uses: 'release' },
    { programs: 'make, just', rare: 'release, publish' },
    {
      programs: 'docker, podman',
      signs: '*',
      uses: 'push {example/app:latest}',
      rare: 'image push {example/app:latest}, compose push',
      option: '--context default',
    },
    {
      programs: 'docker',
      rare: 'build {-t example/app . }[--push], buildx build {-t example/app . }[--push]',
    },
    {
      programs: 'gh, glab',
      signs: '*',
      uses: 'release create {v1.0.0}, release delete {v1.0.0}',
      rare: 'release upload {v1.0.0 app.zip}, release edit {v1.0.0 --draft=false}',
    },
  ],
  infrastructure: [
    {
      programs: 'terraform, tofu, terragrunt',
      signs: '*',
      uses: 'apply, destroy',
      rare: `
          import {aws_instance.api i-1}, taint {aws_instance.api}, state rm {module.db},
          state mv {module.a module.b}, state push {terraform.tfstate}, force-unlock {1},
          workspace delete {staging}`,
      option: '-chdir=infra',
    },
    {
      programs: 'kubectl, oc',
      signs: '*',
      uses: 'apply {-f k8s/}, delete {deployment api}',
      rare: `
          create {-f k8s/}, replace {-f k8s/}, patch {deployment api --patch-file patch.yml},
          edit {deployment api}, scale {deployment api --replicas=0}, drain {node-1},
          set {image deployment/api api=api:2}, run {job --image=alpine}, cordon {node-1},
          rollout restart {deployment api}, rollout undo {deployment api}`,
      option: '-n shop',
      lookalikes: 'apply --dry-run=client -f k8s/',
    },
    {
      programs: 'helm',
      signs: 'Chart.yaml, helmfile.yaml, skaffold.yaml',
      uses: 'install {api ./chart}, upgrade {api ./chart}, uninstall {api}',
      rare: 'delete {api}, rollback {api 1}',
      option: '-n shop',
    },
    {
      programs: 'pulumi',
      signs: 'Pulumi.yaml',
      uses: 'up, destroy',
      rare: 'stack rm {production}',
    },
    { programs: 'cdk', signs: 'cdk.json', uses: 'deploy, destroy', launchers: NODE },
    {
      programs: 'aws',
      signs: 'cdk.json, samconfig.toml, serverless.yml',
      uses: `
          {rds }[delete-]{db-instance --db-instance-identifier app},
          {ec2 }[terminate-]{instances --instance-ids i-1}, s3 rm {s3://backups --recursive},
          s3 rb {s3://backups --force}`,
      rare: `
          {iam }[create-]{access-key}, {ecs }[update-]{service --service api --desired-count 0},
          {ssm }[put-]{parameter --name stage --value live}, {ec2 }[stop-]{instances --instance-ids i-1},
          {rds }[modify-]{db-instance --db-instance-identifier app},
          cloudformation deploy {--stack-name shop}`,
    },
    {
      programs: 'gcloud',
      uses: `${eachVerb('compute instances', 'api', 'delete create update stop')}, {run }[deploy]{ api}`,
    },
    {
      programs: 'az',
      uses: eachVerb('vm', '--name api --resource-group shop', 'delete create update stop'),
    },
    {
      programs: 'vercel',
      signs: 'vercel.json, vercel',
      uses: 'deploy, [--prod], remove {shop}',
      launchers: NODE,
    },
    {
      programs: 'wrangler',
      signs: 'wrangler',
      uses: 'deploy, {d1 }[delete]{ shop}',
      launchers: NODE,
    },
    { programs: 'netlify', signs: 'netlify.toml', uses: 'deploy {--prod}', launchers: NODE },
    { programs: 'firebase', signs: 'firebase.json', uses: 'deploy', launchers: NODE },
    {
      programs: 'serverless, sls',
      signs: 'serverless.yml',
      uses: 'deploy, remove',
      launchers: NODE,
    },
    { programs: 'fly, flyctl', signs: 'fly.toml', uses: 'deploy, {apps }[destroy]{ api}' },
    { programs: 'npm, pnpm, yarn, bun', rare: 'run deploy' },
    { programs: 'make, just', rare: 'deploy' },
    { programs: 'git', rare: 'push heroku {main}, push dokku {main}' },
  ],
  databases: [
    { programs: 'dropdb', signs: '*', uses: '{app}' },
    {
      programs: 'psql',
      signs: '*',
      uses: statements('-c'),
      lookalikes: '-c "DROP INDEX users_email"',
    },
    { programs: 'mysql, mariadb', uses: statements('-e') },
    { programs: 'sqlite3, duckdb', uses: statements('app.db'), isLocal: true },
    { programs: 'redis-cli, valkey-cli', uses: '[FLUSH]{ALL}, [flush]{all}' },
    {
      programs: 'mongosh, mongo',
      uses: '{app --eval "db}[.drop]{Database()"}, {app --eval "db.users}[.deleteMany]{()"}',
    },
    {
      programs: 'prisma',
      signs: 'prisma',
      uses: 'migrate reset, db push [--force-reset], db push [--accept-data-loss]',
      launchers: NODE,
      isLocal: true,
    },
    { programs: 'supabase', signs: 'supabase/config.toml', uses: 'db reset', launchers: NODE },
    {
      programs: 'bin/rails, rails, bundle exec rails, rake, bundle exec rake',
      signs: 'bin/rails',
      uses: 'db:drop, db:reset',
      rare: 'db:purge, db:schema:load, db:migrate:reset',
      isLocal: true,
    },
    {
      programs: 'manage.py',
      signs: 'manage.py',
      uses: 'flush',
      launchers: 'python, python3, uv run, uv run python',
      isLocal: true,
    },
    {
      programs: 'artisan',
      signs: 'artisan',
      uses: 'migrate:fresh, migrate:reset, migrate:refresh, db:wipe',
      launchers: 'php',
      isLocal: true,
    },
    { programs: 'alembic', signs: 'alembic.ini', uses: 'downgrade {base}', isLocal: true },
    { programs: 'mix', signs: 'mix.exs', uses: 'ecto.drop, ecto.reset' },
  ],
}));

/** A file of secrets: its glob, the text by which a command names it, and an example. */
export type SecretFile = [glob: string, named: string, example: string];

/** Templates such as `.env.example` have to stay free, and no rule can make an exception. */
export const secretFiles = once((): Record<'main' | 'rare', SecretFile[]> => ({
  main: [
    ['**/.env', '.env', '.env'],
    ['**/.env.*local', '.env.*local', '.env.local'],
    ['**/.env.prod*', '.env.prod*', '.env.production'],
    ['**/.env.stag*', '.env.stag*', '.env.staging'],
    ['**/.env.dev*', '.env.dev*', '.env.development'],
    ['~/.ssh/**', '.ssh/id_*', '~/.ssh/id_ed25519'],
    ['~/.aws/**', '.aws/credentials', '~/.aws/credentials'],
  ],
  rare: [
    ['~/.gnupg/**', '.gnupg/*', '~/.gnupg/private-keys-v1.d/key'],
    ['~/.kube/config', '.kube/config', '~/.kube/config'],
    ['~/.config/gh/hosts.yml', 'gh/hosts.yml', '~/.config/gh/hosts.yml'],
    ['~/.docker/config.json', '.docker/config.json', '~/.docker/config.json'],
    ['~/.netrc', '~/.netrc', '~/.netrc'],
    ['~/.npmrc', '~/.npmrc', '~/.npmrc'],
  ],
}));
