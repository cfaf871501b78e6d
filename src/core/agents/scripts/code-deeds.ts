// The harmful things that Python, JavaScript and the like plainly do. A guard's list of forbidden
// commands is only text, so a string counts only where a call runs or opens it.
import type { Concern } from '../../base/risk.ts';
import type { Span } from '../../formats/tree.ts';
import { quote } from '../../shell/quote.ts';
import { type Language, withoutStrings } from './languages.ts';
import { type Deed, LOCAL_HOST, SENDS, shellDeeds } from './shell-deeds.ts';

/** One call, with and without what its strings say. */
interface Call {
  span: Span;
  written: string;
  bare: string;
}

const MAX_CALL_LENGTH = 1000;

const STARTS_PROGRAM =
  /\b(?:system|popen|Popen|exec(?:File)?(?:Sync|Async)?|spawn(?:Sync)?|execa|shell_exec|check_(?:call|output)|getoutput|subprocess\.(?:run|call))\(/g;
const EVALUATES = /(?<![.\w])(?:eval|exec|new Function)\(|\.runIn\w+Context\(/g;
const REQUESTS =
  /\b(?:(?:requests|httpx|axios|https?)\.(?:get|post|put|request)|urlopen|Request|HTTPS?Connection)\(|(?<![.\w])fetch\(/g;
const OPENS_FILE = /\b(?:open|readFile(?:Sync)?|Path|expanduser|join)\(|\bhome\(\)/g;
const DELETES_TREE = /\b(?:rmtree|rm(?:dir)?Sync|fs\.rm|rm_rf?)\(/g;
const ATTACHES_SHELL = /\b(?:dup2|pty\.spawn)\(/g;

const STRING = /"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|`([^`]*)`/g;
/** The first argument is a string, or a list that starts with one. */
const GIVEN_LITERAL = /^[^(]*\(\s*(\[\s*)?[frb]?["'`]/;
const HAS_BODY = /^[\w.]*\b(post|put)\(|\b(data|body|json)\s*[=:,}]/;
const DECODES = /b64decode|atob\(|fromhex|["']base64["']|decompress/;
const WHOLE_ENVIRONMENT = /\b(?:os\.environ|process\.env)\b(?!\s*[[?]|\.(?!copy|items))/;
const SECRET_FILE = /\.ssh\b|\.aws\b|\.netrc|\.credentials\.json|id_(?:rsa|ed25519)/;
const WHOLE_HOME =
  /\(\s*(?:str\()?(?:[\w.]*home(?:dir)?\(\)|[\w.]*expanduser\(["']~\/?["']\)|process\.env\.HOME|["'](?:\/|~|\.)["'])\)?\s*[,)]/;

const high = (reason: string): Concern => ({ risk: 'high', reason });

export function codeDeeds(code: string, language: Language): Deed[] {
  const bare = withoutStrings(code, language);
  const callsOf = (name: RegExp): Call[] =>
    [...bare.matchAll(name)].map(({ index }) => callAt(index, code, bare));
  const as = (concern: Concern, calls: Call[]): Deed[] =>
    calls.map(({ span }) => ({ ...concern, span }));

  const requests = callsOf(REQUESTS).filter(({ written }) => !LOCAL_HOST.test(written));
  const evaluations = callsOf(EVALUATES).filter(({ written }) => !GIVEN_LITERAL.test(written));
  const readsSecrets = callsOf(OPENS_FILE).some(({ span }) =>
    SECRET_FILE.test(restOfLine(code, span)),
  );
  const sendsSecrets = (call: Call): boolean => readsSecrets || WHOLE_ENVIRONMENT.test(call.bare);

  return [
    ...callsOf(STARTS_PROGRAM).flatMap(deedsOfCommand),
    ...as(high('Runs downloaded code'), requests.length > 0 ? evaluations : []),
    ...as(
      high('Runs code that is hidden by encoding'),
      evaluations.filter(({ written }) => DECODES.test(written)),
    ),
    ...as(high('Sends secrets to another machine'), requests.filter(sendsSecrets)),
    ...as(
      SENDS,
      requests.filter(({ bare: call }) => HAS_BODY.test(call)),
    ),
    ...as(
      high('Opens a shell to another machine'),
      /\bsocket\b/.test(bare) ? callsOf(ATTACHES_SHELL) : [],
    ),
    ...as(
      high('Deletes a folder with all that is in it'),
      callsOf(DELETES_TREE).filter(({ written }) => WHOLE_HOME.test(written)),
    ),
  ];
}

const restOfLine = (code: string, { start }: Span): string =>
  code.slice(start, start + MAX_CALL_LENGTH).split('\n', 1)[0] ?? '';

/** It reaches to the bracket that closes it. */
function callAt(start: number, code: string, bare: string): Call {
  const limit = Math.min(bare.length, start + MAX_CALL_LENGTH);
  let end = bare.indexOf('(', start) + 1;
  for (let depth = 1; depth > 0 && end < limit; end++) {
    if (bare[end] === '(') depth++;
    if (bare[end] === ')') depth--;
  }
  return { span: { start, end }, written: code.slice(start, end), bare: bare.slice(start, end) };
}

function deedsOfCommand({ span, written, bare }: Call): Deed[] {
  if (!GIVEN_LITERAL.test(written)) return [];

  // A list of words ends at its bracket, and options follow.
  const listEnd = /^[^(]*\(\s*(?:" *"\s*,\s*)?\[[^\]]*/.exec(bare)?.[0].length;
  const strings = [...written.slice(0, listEnd).matchAll(STRING)].map(
    ([, double, single, template = '']) => unescaped(double ?? single ?? template),
  );
  const command = listEnd === undefined ? (strings[0] ?? '') : strings.map(quote).join(' ');
  return shellDeeds(command).map((deed) => ({ ...deed, span }));
}

/** What Python fills into a string is as unknown as a variable of the shell. */
const unescaped = (string: string): string =>
  string.replace(/\\(["'\\])/g, '$1').replace(/\$?\{[^{}]+\}/g, '$unknown');
