import type { Span } from '../formats/tree.ts';

const SECRET_WORD = /(?:token|secret|passw(?:or)?d|passphrase|credentials?|cookie|apikey|authorization|(?:^|_)(?:key|pass|pwd|pat|auth|sig|signature|bearer|jwt|dsn))(?:_(?:value|id|\d+))?$/;
const NOT_SECRET = /(?:^|_)(?:public|publishable|sort|primary|cache|partition|foreign|ssh|no|use|max|with)_|^(?:old)?pwd$/;
const REFERENCE = /^(?:(?:bearer|basic|token)\s+)?(?:\$[{(A-Za-z_]|\{\{?\s*(?:env|file)?[:.\s\w]|%\w+%|op:\/\/|`)/i;
const PLACEHOLDER = /^(?:(?:bearer|basic|token)\s*)?(?:|true|false|none|null|yes|no|on|off|oauth2?|\d{1,4}|[*.•…x]+|<.*>|\[.*\]|@.*|(?:~|\.{0,2})\/[\w./-]*|(?:.*[_ -])?(?:your|here|placeholder|changeme|redacted|replace|dummy|todo)(?:[_ -].*)?)$/i;

const VALUE = String.raw`(?:\\?"(?<double>[^"]*?)\\?"|'(?<single>[^']*)'|(?<bare>[^\s"'&;|)]+))`;

/** Each pattern marks the secret with a group. Where it has a group `name`, that must be a name for a secret. */
const PATTERNS = [
  String.raw`\b(?<bare>(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_(?=[A-Za-z\d]{30})|hf_|pypi-|sk-(?=[\w-]*\d)|[sr]k_(?:live|test)_|sbp_|ntn_|figd_|lin_api_|ctx7sk-|tvly-|dop_v1_|AIza)[\w-]{16,}|(?:AKIA|ASIA)[A-Z\d]{16}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`,
  String.raw`(?<bare>-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*)`,
  String.raw`://[^\s/:@"']*:(?<bare>[^\s/"']+)@`,
  String.raw`https?://(?<bare>[\w-]{16,})@`,
  String.raw`(?<![\w-])(?<name>[\w-]{2,60})=(?=${VALUE})`,
  String.raw`(?<![\w-])--(?<name>[\w-]{2,60})\s+(?!-)${VALUE}`,
  String.raw`(?<![\w-])(?<name>[\w-]{2,60})\\?["']\s*:\s*\\?["'](?<bare>[^"'\\]+)`,
  String.raw`(?:["']|-H\s*|--header[ =])(?<name>[\w-]{2,60}):\s*(?:(?:Bearer|Basic|Token|token)\s+)?(?<bare>[^\s"')]+)`,
  String.raw`\b(?:Bearer|Authorization: *(?:Basic|[Tt]oken)) +(?<bare>[\w.~+/=-]{8,})`,
  String.raw`\b(?:curl|wget)\b[^|;&]{0,500}?\s(?:-u|--user)[ =]?["']?[^\s:"']*:(?<bare>[^\s"')]+)`,
  String.raw`\b(?:mysql\w*|mariadb)\b[^|;&]{0,500}?\s-p${VALUE}`,
  String.raw`\b(?:sshpass|(?:docker|podman|az) login|mongo\w*)\b[^|;&]{0,500}?\s-p\s*${VALUE}`,
  String.raw`\bredis-cli\b[^|;&]{0,500}?\s-a\s+${VALUE}`,
  String.raw`\b(?:config(?:ure)? set|setx) +(?:\S*[:./])?(?<name>\w{2,60}) +${VALUE}`,
  String.raw`hooks\.slack\.com/services/(?<bare>[\w/]{20,})|/api/webhooks/\d+/(?<double>[\w-]{20,})`,
].map((source) => new RegExp(source, 'dg'));

// Most texts are ruled out by this one test.
const HINT = /[=@"']|:\/\/|--|\s-[pauH]|Bearer|Authorization| setx? |[\w-]{18}|eyJ/;

export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z\d])([A-Z])/g, '$1_$2').replaceAll('-', '_').toLowerCase();
  return SECRET_WORD.test(words) && !NOT_SECRET.test(words);
}

/** Neither a reference such as `${TOKEN}` nor a placeholder. */
export const isLiteral = (value: string): boolean => !REFERENCE.test(value) && (value.length > 200 || !PLACEHOLDER.test(value.replace(/:?\*$/, '')));

/** Where a command, rule or URL holds a literal credential, in order. */
export function findSecrets(text: string): Span[] {
  if (!HINT.test(text)) return [];
  const spans: Span[] = [];
  for (const pattern of PATTERNS) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const name = match.groups?.name;
      const { bare, single, double } = match.indices?.groups ?? {};
      const [start, end] = bare ?? single ?? double ?? [0, 0];
      if ((name === undefined || isSecretName(name)) && isLiteral(text.slice(start, end))) spans.push({ start, end });
    }
  }
  return spans.sort((a, b) => a.start - b.start);
}

/** Whether a named value, such as a member of `env` or `headers`, is a literal credential. */
export const holdsSecret = (name: string, value: string): boolean => (isSecretName(name) && isLiteral(value)) || findSecrets(value).length > 0;
