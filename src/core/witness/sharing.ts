// Many folders repeat the same rules. What a search finds for a rule in one of them serves the
// others too, wherever the folder makes no difference.
import { isSameList } from '../base/collections.ts';
import { memoize } from '../base/memo.ts';
import { isInProject } from '../hazards/agent-files.ts';
import type { Site, Surroundings } from '../model/action.ts';
import type { RuleGrant, Target } from '../model/grant.ts';

type Search<T> = (grant: RuleGrant, word: string, surroundings: Surroundings) => T;

/** A glob that stays in a subfolder with a plain name, such as `./src/**`. */
const IN_SUBFOLDER = /^\.\/\w[\w-]*\/(?!.*\.\.)/;
/** A folder whose own path can be the start of a sensitive one: `~/.ssh`, `/dev/tcp` or `/home`. */
const TELLING_FOLDER = /\/\.|^\/dev(\/|$)|\/(home|Users|[a-z])?$/;

/** What a search was given, apart from the folder, and what it found. */
interface Answer<T> {
  effect: RuleGrant['effect'];
  targets: readonly Target[];
  word: string;
  platform: Surroundings['platform'];
  extraDangerousCommands: readonly string[];
  found: T;
}

export function sharedByFolders<T>(search: Search<T>): Search<T> {
  const slotFor = memoize<{ latest?: Answer<T> }>(() => ({ latest: undefined }));

  return (grant, word, surroundings) => {
    const isForFiles = grant.category === 'file';
    if (isForFiles && !isAlikeInOtherFolders(grant, surroundings)) {
      return search(grant, word, surroundings);
    }

    const slot = slotFor(grant.text);
    if (slot.latest && answers(slot.latest, grant, word, surroundings)) return slot.latest.found;

    // Most commands name no file. A search that never asks where it runs finds the same anywhere.
    const watched = new WatchedPlace(surroundings);
    const found = search(grant, word, watched);
    if (isForFiles || !watched.placeWasRead) {
      const { effect, targets } = grant;
      const { platform, extraDangerousCommands } = surroundings;
      slot.latest = { effect, targets, word, platform, extraDangerousCommands, found };
    }
    return found;
  };
}

function isAlikeInOtherFolders({ targets }: RuleGrant, site: Site): boolean {
  const staysInside = targets.every((each) => 'glob' in each && IN_SUBFOLDER.test(each.glob));
  return staysInside && isInProject(site.folder, site) && !TELLING_FOLDER.test(site.folder);
}

function answers<T>(
  answer: Answer<T>,
  grant: RuleGrant,
  word: string,
  place: Surroundings,
): boolean {
  return (
    answer.word === word &&
    answer.effect === grant.effect &&
    answer.platform === place.platform &&
    isSameList(answer.extraDangerousCommands, place.extraDangerousCommands) &&
    areSameTargets(answer.targets, grant.targets)
  );
}

const areSameTargets = (a: readonly Target[], b: readonly Target[]): boolean =>
  a === b || JSON.stringify(a) === JSON.stringify(b);

/** The same surroundings, which note whether the folder or the home is read. */
class WatchedPlace implements Surroundings {
  placeWasRead = false;
  readonly extraDangerousCommands;
  readonly platform;
  // These two only move agents' folders, and are never read without the home.
  readonly env;
  readonly editorFolder;

  constructor(private readonly real: Surroundings) {
    this.extraDangerousCommands = real.extraDangerousCommands;
    this.platform = real.platform;
    this.env = real.env;
    this.editorFolder = real.editorFolder;
  }

  get folder(): string {
    this.placeWasRead = true;
    return this.real.folder;
  }

  get home(): string {
    this.placeWasRead = true;
    return this.real.home;
  }
}
