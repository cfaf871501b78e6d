// Programs and statements whose syntax takes a secret without naming it.
import { once } from '../base/memo.ts';
import { GAP, QUOTES, type Secret, asSecret, matchAt, valueAt } from './values.ts';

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

/** The words that start a command, and what leads from there to the secret. */
const LEADS: [programs: string, lead: string][] = [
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
  ['mc', ` alias set${skip(3)}`],
  ['vault cargo', ' login +(?!-)'],
  ['unseal encrypt_string', skip(0)],
  ['expect', String.raw` [^\n]{0,80}?assword[^\n]{0,40}?\ssend (?:-- )?`],
  ['bw', ' unlock +(?!-)'],
  ['cf', ` auth${skip(1)}`],
  ['ConvertTo-SecureString', '(?: +-[A-Za-z]+){0,3} +(?!-)'],
  // Stores, where any value is a secret.
  ['secret secrets', ` (?:set|create|put)${flag('-b|--body|--value|--data')}`],
  ['secret', ` generic${flag('--from-literal')}${QUOTES}[\\w.-]{1,80}=`],
  ['secrets', String.raw` set${FLAGS} +[\w.-]{1,80}=`],
  ['vault', String.raw` kv (?:put|patch)${skip(1)}[\w.-]{1,80}=`],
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
];

const leadsByProgram = once(() => {
  const table = new Map<string, (() => RegExp)[]>();
  for (const [programs, lead] of LEADS) {
    const pattern = once(() => new RegExp(lead, 'y'));
    for (const program of programs.split(' ')) {
      table.set(program, [...(table.get(program) ?? []), pattern]);
    }
  }
  return table;
});

const anyProgram = once(() => {
  const names = LEADS.map(([programs]) => programs.replaceAll(' ', '|'));
  // V8 takes three times as long to compile this with `\b` at the end.
  return new RegExp(String.raw`\b(?:${names.join('|')})(?!\w)`, 'g');
});

export function addProgramSecrets(secrets: Secret[], text: string): void {
  const programs = anyProgram();
  programs.lastIndex = 0;
  for (let match = programs.exec(text); match; match = programs.exec(text)) {
    const end = programs.lastIndex;
    for (const pattern of leadsByProgram().get(match[0]) ?? []) {
      const lead = matchAt(pattern(), text, end);
      if (lead === undefined) continue;

      const value = valueAt(text, end + lead.length);
      const secret = asSecret(text, value);
      if (!secret) continue;
      secrets.push(secret);
      // A long secret is read once, though many programs may lead to it.
      if (secret.end - secret.start > 200) programs.lastIndex = secret.end;
    }
  }
}
