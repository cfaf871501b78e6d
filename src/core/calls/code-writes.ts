// The files that a script on the command line may write, as in `python -c` or `node -e`.
import { unique } from '../base/collections.ts';
import type { Invocation } from '../shell/invocations.ts';
import type { Write } from './call.ts';
import { unseen } from './write-effects.ts';

/** Calls that sound as if they wrote a file, and only print or make a string. */
const PRINTING_CODE = /std(out|err)\.write|\bdumps\b/gi;
/** A call that changes a file, or a mode that opens one for writing: `, 'w'` or `, mode="ab"`. */
const WRITING_CODE =
  /write|dump|unlink|remove|rename|replace|copy|truncate|chmod|\brm|,\s*(mode ?= ?)?\\?["'][wax][bt+]*\\?["']/i;
/** What stands between two parts of a path in `join('a', 'b')` or `Path('a') / 'b'`. */
const BETWEEN_PARTS = /\\?["']\s*[,/]\s*\\?["']/g;
/** The whole text of a string that looks like a path with a dot in it. */
const QUOTED_PATH = /(?<=["'`])[~$\w./-]*\.\w[\w./-]*(?=\\?["'`])/g;

/** Every path that stands in code that writes, whole or in parts. */
export function byInterpreter({ words, input = '' }: Invocation): Write[] {
  const code = `${words.join(' ')} ${input}`;
  if (!WRITING_CODE.test(code.replace(PRINTING_CODE, ''))) return [];

  const withPartsJoined = code.replace(BETWEEN_PARTS, '/');
  const paths = `${code} ${withPartsJoined}`.match(QUOTED_PATH) ?? [];
  return unseen(unique(paths));
}
