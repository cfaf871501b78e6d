// The folders that a command line makes for itself with `mktemp`.

/**
 * `NAME=$(mktemp …)` as a command of its own, and not as the fallback after `||`. Captures the name
 * and the substitution.
 */
const ASSIGNMENT =
  /(?<=(?:^|[;\n({'"]|&&)\s{0,40}(?:export )?)(\w+)="?(\$\(mktemp(?: [^()`;&|\n]*)?\))"?(?= *(?:;|\n|&&|\|\|))/g;
/** With these, `mktemp` only prints a name. */
const MAKES_NOTHING = / (-[a-z]*u|--dry-run)/;

/** How each such folder may stand among a command's words: as its variable, or filled in. */
export function temporaryFolders(line: string): string[] {
  const assignments = [...line.matchAll(ASSIGNMENT)];
  // Once filled in, two variables look alike. So each must be beyond doubt.
  const isEveryUse = assignments.length === line.split('mktemp').length - 1;
  if (!isEveryUse || !assignments.every((each) => isOnlyValue(each, line))) return [];
  return assignments.flatMap(([, name, value = '']) => [`$${name}`, `\${${name}}`, value]);
}

/** Whether the variable is not used before this assignment, and is only read after it. */
function isOnlyValue({ 0: text, 1: name, index }: RegExpExecArray, line: string): boolean {
  const used = new RegExp(`\\$\\{?${name}\\b`);
  const setAgain = new RegExp(`(?<![\\w$./-]|\\$\\{)${name}(\\+?=|\\[|[\\s;]|$)`);
  if (MAKES_NOTHING.test(text) || used.test(line.slice(0, index))) return false;
  return !setAgain.test(line.slice(index + text.length));
}
