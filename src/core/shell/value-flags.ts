import { wordSet } from '../base/collections.ts';
import { memoize } from '../base/memo.ts';
import { entryFor } from '../base/word-lists.ts';

const CONTAINER = `
  -H --host --context -c --config -f --file -p --project-name --profile --env-file -e --env -v
  --volume --mount --name -w --workdir -u --user --network --net --entrypoint --platform -l
  --label --publish -m --memory --cpus --add-host --cap-add --cap-drop --device --pull --pid
  --security-opt -h --hostname --restart --tmpfs --gpus --ipc --shm-size --dns --log-driver
  --log-opt --ulimit --userns --group-add --expose`;

/** For each program, the flags that take the next word, which is then no subcommand or file. */
const TABLE: Record<string, string> = {
  git: `
    -C -c --git-dir --work-tree --namespace -m --message -F --grep --author -o --push-option -b
    -B --source --exec`,
  'npm pnpm yarn bun': `
    --prefix -w --workspace --filter -F -C --dir --cwd --registry --tag --access --otp
    --loglevel -p --package`,
  'npx bunx pnpx': '-p --package -c --call --registry --cache',
  'uv uvx pipx': `
    --from --spec --with --python -p --project --directory --index --index-url -i
    --extra-index-url --env-file --group --extra --package --default-index --with-requirements`,
  'docker podman nerdctl docker-compose': CONTAINER,
  'kubectl oc helm': `
    -n --namespace --context --kube-context --kubeconfig --cluster --user -s --server -f
    --filename -l --selector -o --output -c --container --values --set`,
  'aws gcloud az gsutil doctl': `
    --profile --region --output --endpoint-url --project --zone --query --subscription -g
    --resource-group --name -n --format --account --filter`,
  'gh glab': `
    -R --repo -X --method -H --header -f -F --field --raw-field -q --jq -t --title -b --body
    --search`,
  'make just': '-C -f --file --directory',
  curl: `
    -d --data --data-binary --data-raw --data-urlencode --json -F --form -T --upload-file -H
    --header -o --output -X --request -u --user -A -e -b -c -w -m --max-time -K --cacert --cert
    --key -E`,
  wget: '-O --output-document -P --post-file --post-data --body-file --header -o --method',
  'ssh scp sftp': '-i -p -P -o -l -F -J -L -R -D -b -E -W',
  rsync: '-e --rsh --exclude --include --filter',
  'grep egrep fgrep rg':
    '-e --regexp -f --file -A -B -C -m -g --glob -t --type --include --exclude --exclude-dir',
  sed: '-e --expression -f --file',
  'awk gawk': '-F -v -f',
  'head tail': '-n -c',
  'cut sort uniq': '-d -k -t -o --output',
  'cp mv install ln': '-t --target-directory -m --mode -o -g',
  'mkdir truncate': '-m -s --size',
  'sudo doas pkexec': '-u --user -g --group -C -D -p -R -T -U',
  env: '-u --unset -C --chdir -S --split-string',
  timeout: '-s --signal -k --kill-after',
  'nice ionice watch': '-n --adjustment --interval -c',
  stdbuf: '-i -o -e',
  'xargs parallel': '-I -n -P -L -d -s -E -a -j --max-args --max-procs --delimiter',
  'exec time': '-a -f -o',
  'conda mamba micromamba': '-n --name -p --prefix',
  'dotenv flock': '-e -w',
  'bash sh zsh dash ksh fish': '-o -O --rcfile --init-file',
  crontab: '-u',
  'heroku doppler infisical dotenvx railway': '-a --app -p --project -c --config -e --env -f',
};

export const valueFlagsOf = memoize((program) => wordSet(entryFor(TABLE, program) ?? ''));

/** A subcommand can give a letter another meaning: `-v` takes a value in `run`, not in `rm`. */
const DOCKER_SUBCOMMANDS = {
  'rm rmi remove prune down': '-H --host --context --filter -t --timeout --rmi',
};
const SUBCOMMAND_TABLES = new Map<string, Record<string, string>>(
  Object.entries({
    git: {
      checkout: '-b -B --orphan',
      switch: '-c -C --create --force-create --orphan',
      restore: '-s --source',
      branch: '-u --sort --format',
      clean: '-e --exclude',
      rebase: '-x --exec -s -X --onto',
    },
    docker: DOCKER_SUBCOMMANDS,
    'docker-compose': DOCKER_SUBCOMMANDS,
    podman: DOCKER_SUBCOMMANDS,
    nerdctl: DOCKER_SUBCOMMANDS,
  }),
);

/** The value flags from a subcommand on, where they are not those of its program. */
export function valueFlagsAfter(
  program: string,
  subcommand: string,
): ReadonlySet<string> | undefined {
  const table = SUBCOMMAND_TABLES.get(program);
  const flags = table && entryFor(table, subcommand);
  return flags === undefined ? undefined : flagSet(flags);
}

const flagSet = memoize(wordSet);
