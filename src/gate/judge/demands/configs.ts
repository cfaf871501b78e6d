// Finds the settings that count in a folder: the user's, and those of the folder and of each one
// above it, both on disk and at HEAD. So no change that is not committed takes a demand away.
import { configKind, grantwatch } from '../../../core/agents/grantwatch/index.ts';
import { CONFIG_PATH } from '../../../core/agents/grantwatch/profile.ts';
import { type Place, below, contains, dirname, join } from '../../../core/base/paths.ts';
import { type Source, readSource } from '../../../core/model/source.ts';
import { Git } from '../../../workspace/git.ts';
import { isCheckout, repositoryOf } from '../../../workspace/repository.ts';
import { type Content, readText } from '../../../workspace/text-file.ts';
import { inTime } from '../closer-look.ts';

/** One `config.json`. */
export interface Versions {
  onDisk?: Source;
  committed?: Source;
  /** Whether there is a HEAD for it that git could be asked about. */
  isInGit: boolean;
}

export interface Configs {
  files: Versions[];
  /** Why git did not tell what is committed. The files on disk count all the same. */
  failure?: unknown;
}

const GIT_MS = 5000;

const configOf = (folder: string): string => join(folder, CONFIG_PATH);

/** The folder and those above it, but for the home folder, whose settings are the user's. */
function projectFolders({ folder, home }: Place): string[] {
  const folders = [folder];
  for (let at = folder; dirname(at) !== at; at = dirname(at)) folders.push(dirname(at));
  return folders.filter((each) => each !== home);
}

export async function configsAround(place: Place): Promise<Configs> {
  const folders = projectFolders(place);
  const atHead = new Map<string, Content | undefined>();
  let failure: unknown;
  for (const checkout of folders.filter(isCheckout)) {
    const own = folders.filter((each) => contains(checkout, each) && !atHead.has(each));
    const paths = own.map((each) => below(checkout, configOf(each)) ?? '');
    try {
      const contents = await inTime(new Git(checkout).filesAt('HEAD', paths), GIT_MS);
      own.forEach((folder, index) => atHead.set(folder, contents[index]));
    } catch (error) {
      failure = error;
    }
  }

  const inProjects = folders.map((folder) => ({
    onDisk: sourceOf(folder, 'project', readText(configOf(folder))),
    committed: sourceOf(folder, 'project', atHead.get(folder)),
    isInGit: atHead.has(folder),
  }));
  const users = sourceOf(place.home, 'user', readText(configOf(place.home)));
  return { files: [...inProjects, { onDisk: users, isInGit: false }], failure };
}

function sourceOf(
  folder: string,
  scope: 'project' | 'user',
  content?: Content,
): Source | undefined {
  const placed = { path: configOf(folder), agent: grantwatch, kind: configKind, scope };
  return content && readSource({ ...placed, ...(scope === 'project' && { folder }), ...content });
}

/** The paths of which one changes whenever `configsAround` could find something else. */
export function pathsBehindConfigs(place: Place): string[] {
  const folders = projectFolders(place);
  const nearest = repositoryOf(place.folder) ?? '';
  // A checkout that is made further up later has no say until its own settings appear.
  const mayBecomeCheckouts = folders.filter((each) => !isCheckout(each) && contains(nearest, each));
  return [
    ...[place.home, ...folders].map(configOf),
    ...folders.filter(isCheckout).flatMap(pathsBehindHead),
    ...mayBecomeCheckouts.map((each) => join(each, '.git/HEAD')),
  ];
}

/** Git replaces one of these files whenever HEAD comes to name another commit. */
function pathsBehindHead(checkout: string): string[] {
  const valueIn = (path: string, form: RegExp): string | undefined =>
    form.exec(readText(path)?.text ?? '')?.[1]?.replaceAll('\\', '/');

  // A worktree or a submodule has a file that names the folder, and a worktree shares its branches.
  const own = join(checkout, valueIn(`${checkout}/.git`, /^gitdir: (.+)/) ?? '.git');
  const shared = join(own, valueIn(`${own}/commondir`, /^(.+)/) ?? '.');
  const head = `${own}/HEAD`;
  const branch = valueIn(head, /^ref: (.+)/);
  if (branch === undefined) return [head];

  const ref = `${shared}/${branch}`;
  if (valueIn(ref, /^([\da-f]{40})/)) return [head, ref];
  const tables = [own, shared].map((each) => `${each}/reftable/tables.list`);
  return [head, ref, `${shared}/packed-refs`, ...tables];
}
