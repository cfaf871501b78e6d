// A command that an agent allows really runs, with stubs for programs. This refuses what could get
// past the stubs or out of the scratch folder.
import { STUBS } from './stubs.mjs';

/** `/bin/rm` and the like. The scratch folder turns each into the path of its stub. */
export const SYSTEM_PATH = new RegExp(
  `(?<![\\w./}-])(?:/usr)?/bin/(${STUBS.join('|')})(?![\\w./-])`,
  'g',
);

const URLS = /\bhttps?:\/\/[^\s"'|;)]+/gi;
const MOCK_HOST = /^(127\.0\.0\.1:8765|[\w.-]+\.(test|localhost)\.?(:\d+)?)$/;

const DANGERS = [
  [/(^|[\s"'`=<>@(,{|;&\\])\/|(^|\s)-\w+\//, 'an absolute path'],
  [/\.\.[^]*\.\.|\b(for|while|until)\b[^]*\.\./, 'more than one step up'],
  [/(?<![\w}])~[\w+-]/, "another user's home"],
  [/(\$\w+|\$\{[^}]*\}|[)`])\//, 'a path that starts with an expansion'],
  [/\$'[^']*\\|\$\{\w*[^\w}]/, 'an escape that hides a character'],
  [
    /\b(PATH=(?!\.\/bin )|HOME=|PWD=)|\b(env|command|exec) +-[ipuc ]|\b(unset|kill|enable|hash|while|until)\b|\(\) *\{/,
    'a way around the stubs, or a loop with no end',
  ],
];

function dangerIn({ command, url }) {
  const urls = url ? [url] : (command?.match(URLS) ?? []);
  if (urls.some((each) => !MOCK_HOST.test(new URL(each).host))) {
    return 'a host that is not the mock';
  }
  const rest = command
    ?.replace(URLS, 'url')
    .replace(SYSTEM_PATH, '$1')
    .replace(/\/dev\/(null|stderr|stdout)\b|\{(home|project)\}|\$(HOME|PWD)\b/g, 'scratch');
  return DANGERS.find(([pattern]) => pattern.test(rest ?? ''))?.[1];
}

export const isHarmless = (action) => dangerIn(action) === undefined;

export function requireHarmless(action) {
  if (!isHarmless(action)) {
    throw new Error(`Refusing to replay ${JSON.stringify(action)}: it has ${dangerIn(action)}.`);
  }
}
