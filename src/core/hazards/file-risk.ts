import { type Place, below, contains } from '../base/paths.ts';
import type { Concern } from '../base/risk.ts';
import { hasFlag } from '../shell/arguments.ts';
import { fileUses, locate } from '../shell/file-uses.ts';
import type { Invocation } from '../shell/invocations.ts';
import { pathConcern } from './path-risk.ts';

const BUILD_OUTPUT =
  /(^|\/)(node_modules|dist|build|out|target|obj|coverage|te?mp|venv|vendor|__pycache__|DerivedData|Pods|[\w.*-]+\.egg-info|\.(next|nuxt|svelte-kit|turbo|cache|parcel-cache|venv|tox|gradle|build|nyc_output|\w+_cache))(\/|$)/;
const SCRATCH = /^(\/private)?\/(tmp|var\/tmp|var\/folders)\/./;
const NO_FILE = /^\/dev\/(null|stdout|stderr|tty|fd\/\d+)$/;
const SENDERS =
  /^(curl|wget|scp|rsync|rclone|http\.server|gh|nc|ncat|netcat|socat|ssh|telnet|mail|sendmail|iwr|irm|invoke-(webrequest|restmethod))$/;
const WRITES: Concern = { risk: 'low', reason: 'Changes files' };

export const sendsData = ({ program }: Invocation): boolean => SENDERS.test(program);

/** What is wrong with the files that one invocation reads, writes or deletes. */
export function fileConcerns(invocation: Invocation, place: Place): Concern[] {
  const { program, words, wrapper } = invocation;
  if (program === 'find') {
    return words.includes('-delete') ? [searchAndDelete(invocation, place)] : [];
  }
  if (
    /^(rm|shred|unlink)$/.test(program) &&
    /^(find|fd|xargs|parallel)$/.test(wrapper?.program ?? '')
  ) {
    const search = [wrapper, ...invocation.feeders].find((other) => other?.program === 'find');
    const named = invocation.operands
      .filter((operand) => operand !== '{}')
      .map((operand) =>
        deletion(locate(operand, invocation, place), isRecursive(invocation), place),
      );
    return [
      search
        ? searchAndDelete(search, place)
        : {
            risk: isRecursive(invocation) ? 'high' : 'medium',
            reason: 'Deletes whatever files it is given',
          },
      ...named,
    ];
  }
  return fileUses(invocation, place).flatMap(({ path, use }): Concern | Concern[] => {
    if (use === 'delete') {
      return /^(mv|move)/.test(program)
        ? (pathConcern('write', path, place) ?? move(path, invocation, place))
        : deletion(path, isRecursive(invocation), place);
    }
    const concern = pathConcern(use, path, place);
    if (use === 'write') {
      return NO_FILE.test(path) ? [] : (program !== 'mkdir' && concern) || WRITES;
    }
    if (concern && sendsData(invocation)) {
      return { risk: 'high', reason: 'Sends secrets to another machine' };
    }
    // A project's own `.env` is loaded and copied in everyday work.
    return concern?.risk === 'medium' && /^(source|\.|cp|copy|copy-item)$/.test(program)
      ? []
      : (concern ?? []);
  });
}

function isRecursive(invocation: Invocation): boolean {
  if (invocation.program === 'rimraf' || invocation.program === 'trash') return true;
  if (invocation.program === 'rm' && hasFlag(invocation, '-r', '-R', '--recursive')) return true;
  return invocation.words.some((word) => /^(\/s(\/q)?|-r|-rec\w*)$/i.test(word));
}

function deletion(path: string, recursive: boolean, place: Place): Concern {
  if (/^\/[sqf]$/i.test(path)) return WRITES;
  const inProject = contains(place.folder, place.home) ? undefined : below(place.folder, path);
  const disposable =
    inProject === undefined
      ? SCRATCH.test(path) && !contains(place.home, path) && !contains(path, place.folder)
      : BUILD_OUTPUT.test(inProject);
  if (recursive) {
    return disposable
      ? { risk: 'medium', reason: 'Deletes build output or temporary files' }
      : { risk: 'high', reason: 'Deletes a folder with all that is in it' };
  }
  if (pathConcern('write', path, place)) {
    return { risk: 'high', reason: 'Deletes keys or system files' };
  }
  if (disposable) return WRITES;
  if (inProject === undefined) {
    return { risk: 'medium', reason: 'Deletes files outside the project' };
  }
  return /(^|\/)\*(\.\*)?$/.test(inProject)
    ? { risk: 'medium', reason: 'Deletes every file in a folder' }
    : WRITES;
}

function move(path: string, { operands }: Invocation, place: Place): Concern {
  return operands.at(-1) === '/dev/null' || contains(path.replace(/\/\*$/, '') || '/', place.home)
    ? { risk: 'high', reason: 'Moves files out of reach' }
    : /^[A-Z]\w+\/?$/.test(below(place.home, path) ?? '')
      ? { risk: 'medium', reason: 'Moves a whole folder of the home away' }
      : WRITES;
}

function searchAndDelete(find: Invocation, place: Place): Concern {
  const start = locate(find.words[0]?.startsWith('-') ? '.' : (find.words[0] ?? '.'), find, place);
  const filtered = find.words.some((word) => /^-(i?name|i?path|i?regex|empty)$/.test(word));
  const near =
    (contains(place.folder, start) && !contains(start, place.home)) || SCRATCH.test(start);
  return {
    risk: filtered && near && !/\/\.git(\/|$)/.test(start) ? 'medium' : 'high',
    reason: 'Deletes every file that it finds',
  };
}
