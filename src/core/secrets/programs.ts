// Programs and statements whose syntax takes a secret without naming it.
import { once } from '../base/memo.ts';
import { GAP, QUOTES, type Secret, type Value, asSecret, matchAt, valueAt } from './values.ts';

/** Anything further on in the same command. */
const LATER = '[^|;&]{0,500}?';
/** A flag anywhere in the command, and the gap before its value. */
const flag = (names: string): string => String.raw`${LATER}[\s"'](?:${names})(?:${GAP}|=)(?!-)`;
/** A flag whose value follows without a gap. */
const joined = (name: string): string => String.raw`${LATER}[\s"']${name}(?![\\"']+[\s,])`;
const FLAGS = String.raw`(?: +-\S{1,40}){0,6}`;
/** So many arguments, not counting flags. */
const skip = (count: number): string =>
  String.raw`(?:${FLAGS} +[^\s|;&-][^\s|;&]{0,200}){${count}}${FLAGS} +(?![-<>]|\d>)`;
/** A subcommand or flag that must come first. */
const within = (words: string): string => String.raw`${LATER}\s(?:${words})\b`;

/** The name in `NAME=value`. */
const NAME = String.raw`[\w.-]{1,80}=`;
const NEXT_PAIR = String.raw`${QUOTES} +(?!-)${QUOTES}${NAME}`;
const FROM_LITERAL = `${flag('--from-literal')}${QUOTES}${NAME}`;
/** The next argument of a call is a string. */
const STRING = String.raw`(?=b?[\\"'])`;
const MAX_VALUES = 100;

/**
 * The words that start a command, and what leads from there to the secret. Where a command takes
 * several, `next` leads from one to the next.
 */
const LEADS: [programs: string, lead: string, next?: string][] = [
  [
    'mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh mysqlshow mysqlpump mysqlbinlog mysqlslap mariadb 7z 7za rar unrar',
    joined('-p'),
  ],
  [
    'sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop mongofiles',
    `${joined('-p')}\\s*`,
  ],
  [
    'login twine cqlsh cypher-shell unlock-keychain create-keychain useradd usermod rdesktop',
    flag('-p'),
  ],
  ['sqlcmd bcp osql isql zip unzip ipmitool mosquitto_pub mosquitto_sub', flag('-P')],
  [
    'ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd add-generic-password add-internet-password',
    flag('-w'),
  ],
  ['redis-cli valkey-cli', flag('-a')],
  ['redis-cli valkey-cli', `${within('AUTH|auth')} +`],
  ['influx doctl', flag('-t')],
  ['ab', `${flag('-A')}${QUOTES}[^\\s:]{1,80}:`],
  ['ssh-keygen', flag('-N')],
  ['ssh-keygen', flag('-P')],
  ['openssl nuget', flag('-k|-K')],
  ['snmpwalk snmpget snmpset', flag('-c|-A')],
  ['mysqladmin', `${within('password')} +`],
  ['htpasswd', String.raw` +-(?=\w*n)\w*b\w*${skip(1)}`],
  ['htpasswd', String.raw` +-(?!\w*n)\w*b\w*${skip(2)}`],
  ['rabbitmqctl', within('add_user|change_password|authenticate_user') + skip(1)],
  ['wpa_passphrase', skip(1)],
  ['net', ` user${skip(1)}`],
  ['net', String.raw` use (?:[A-Za-z*]:? )?\\\\\S{1,200}(?: /\S{1,80}){0,3} +(?![/<>-]|\d>)`],
  ['mc', ` alias set${skip(3)}`],
  ['vault cargo wandb', ' login +(?!-)'],
  ['snyk', ' auth +(?!-)'],
  ['Dsonar', String.raw`\.login=`],
  ['signtool', flag('/p')],
  ['security', ` import${flag('-P')}`],
  ['unseal encrypt_string', skip(0)],
  ['expect', String.raw` [^\n]{0,80}?assword[^\n]{0,40}?\ssend (?:-- )?`],
  ['bw', ' unlock +(?!-)'],
  ['cf', ` auth${skip(1)}`],
  ['ConvertTo-SecureString', '(?: +-[A-Za-z]+){0,3} +(?!-)'],
  // Stores, where any value is a secret.
  ['secret secrets', ` (?:set|create|put)${flag('-b|--body|--value|--data')}`],
  ['secret', ` set${joined('-b')}(?![\\s=])`],
  ['secret', ` generic${FROM_LITERAL}`, FROM_LITERAL],
  ['secrets', ` set${FLAGS} +${NAME}`, NEXT_PAIR],
  ['vault', ` kv (?:put|patch)${skip(1)}${NAME}`, NEXT_PAIR],
  ['user-secrets', ` set${skip(1)}`],
  ['doppler', ` secrets set${skip(1)}`],
  ['etcdctl', `${flag('--user')}${QUOTES}[\\w-]{1,80}:`],
  ['pulumi', ` config set(?=${LATER} --secret)${skip(1)}`],
  ['put-parameter', `(?=${LATER}SecureString)${flag('--value')}`],
  ['variable', ` set \\w{0,40}(?:KEY|TOKEN|SECRET|PASS)\\w{0,40}${flag('-b|--body')}`],
  // SQL.
  [
    'IDENTIFIED identified',
    String.raw`(?: (?:WITH|with) \w{1,40})? (?:BY|by) (?:(?:PASSWORD|password) )?(?![a-z]+ )`,
  ],
  ['PASSWORD password', String.raw` (?:FOR|for) \S{1,80} ?= ?(?:PASSWORD\()?`],
  // Calls that take a user and a password.
  [
    'login auth authenticate HTTPBasicAuth BasicAuth basicAuth NetworkCredential signInWithEmailAndPassword',
    String.raw`(?: ?= ?)?\([^,()]{1,80}, ?(?=[\\"'])`,
  ],
  ['create_user create_superuser', String.raw`\((?:[^,()=]{1,80}, ?){2}${STRING}`],
  // Calls that hash a password, or sign with a key.
  [
    'bcrypt bcryptjs argon2 Hash',
    String.raw`['")]{0,2}(?:\.|::)(?:hash|make|compare|check)\w{0,10}\(${STRING}`,
  ],
  ['jwt', String.raw`\.(?:sign|verify|encode|decode)\((?:\{[^{}]{0,200}\}|\w{1,40}), ?${STRING}`],
];

interface Lead {
  first: () => RegExp;
  next?: () => RegExp;
}

const sticky = (source: string): (() => RegExp) => once(() => new RegExp(source, 'y'));

const leadsByProgram = once(() => {
  const table = new Map<string, Lead[]>();
  for (const [programs, first, next] of LEADS) {
    const lead = { first: sticky(first), next: next === undefined ? undefined : sticky(next) };
    for (const program of programs.split(' ')) {
      table.set(program, [...(table.get(program) ?? []), lead]);
    }
  }
  return table;
});

const anyProgram = once(() => {
  const names = LEADS.map(([programs]) => programs.replaceAll(' ', '|'));
  // V8 takes three times as long to compile this with `\b` at the end.
  return new RegExp(String.raw`\b(?:${names.join('|')})(?!\w)`, 'g');
});

function valuesAfter(text: string, start: number, { first, next }: Lead): Value[] {
  const values: Value[] = [];
  let at = start;
  let way = matchAt(first(), text, at);
  while (way !== undefined && values.length < MAX_VALUES) {
    const value = valueAt(text, at + way.length);
    values.push(value);
    at = value.next;
    way = next && matchAt(next(), text, at);
  }
  return values;
}

export function addProgramSecrets(secrets: Secret[], text: string): void {
  const programs = anyProgram();
  programs.lastIndex = 0;
  for (let match = programs.exec(text); match; match = programs.exec(text)) {
    const end = programs.lastIndex;
    const leads = leadsByProgram().get(match[0]) ?? [];
    for (const value of leads.flatMap((lead) => valuesAfter(text, end, lead))) {
      const secret = asSecret(text, value);
      if (!secret) continue;
      secrets.push(secret);
      // A long secret is read once, though many programs may lead to it.
      if (secret.end - secret.start > 200) programs.lastIndex = secret.end;
    }
  }
}
