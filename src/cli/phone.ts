import { renderUnicodeCompact } from 'uqr';
import { PAIRING_SECONDS } from '../approval/routes.ts';
import { type Phone, signedIn, switchPhone } from '../gate/ask/phone/account.ts';
import { describePending, describePhone, nameOf } from '../gate/ask/phone/describe.ts';
import { startPairing, unpair } from '../gate/ask/phone/pair.ts';
import { checkedUrl, signIn, signOut } from '../gate/ask/phone/session.ts';
import { checkStanding } from '../gate/ask/phone/standing.ts';
import { UserError } from '../workspace/errors.ts';
import { thisMachine } from '../workspace/machine.ts';
import { type Command, type Input, TEXT_OR_JSON, checkChoice } from './command.ts';
import { standingJson, standingLines } from './phone-standing.ts';
import { jsonLine, printResult, wantsJson } from './result.ts';
import { print, tell, wantsColour } from './terminal.ts';

const home = (): string => thisMachine().home;

/** White on black whatever the terminal's own colours, as a camera needs. */
const qrCode = (link: string): string =>
  renderUnicodeCompact(link, { border: 2 }).replace(/^.+$/gm, (line) =>
    wantsColour() ? `\x1b[97;40m${line}\x1b[0m` : line,
  );

/** Ctrl-C, a closed terminal, and `kill`. */
const ENDINGS = ['SIGINT', 'SIGHUP', 'SIGTERM'] as const;

/** A name comes first, since one such as "Abe" can also start a fingerprint. */
function phonesCalled(wanted: string, phones: readonly Phone[]): Phone[] {
  const plain = (text: string): string => text.normalize().toLowerCase().replace(/\s/g, '');
  const key = plain(wanted);
  if (!key) return [];

  const exact = phones.filter(({ name }) => name === wanted);
  if (exact.length > 0) return exact;
  const named = phones.filter(({ name }) => plain(name) === key);
  return named.length > 0 ? named : phones.filter(({ keyId }) => keyId.startsWith(key));
}

export const phoneCommands: Command[] = [
  {
    name: 'login',
    operands: 'URL',
    summary: 'Sign in to a relay',
    flags: {
      token: {
        value: 'TOKEN',
        help: 'The token that the relay prints (default: $GRANTWATCH_TOKEN)',
      },
      ca: { value: 'FILE', help: 'Trust this certificate authority for the relay' },
      insecure: { help: 'Accept any certificate from the relay, in every request' },
      ...TEXT_OR_JSON,
    },
    async run(input: Input): Promise<number> {
      const url = await signIn(
        home(),
        input.operands[0] ?? '',
        input.value('token') ?? process.env.GRANTWATCH_TOKEN ?? '',
        { caFile: input.value('ca'), insecure: input.has('insecure') || undefined },
      );
      return printResult(input, { url }, [`Signed in to ${url}. Next: grantwatch pair`]);
    },
  },
  {
    name: 'logout',
    summary: 'Unpair every phone, and forget the relay',
    flags: TEXT_OR_JSON,
    async run(input: Input): Promise<number> {
      const { signedOut, pending } = await signOut(home());
      return printResult(input, { signedOut, pending }, [
        signedOut ? 'Signed out.' : 'You are not signed in.',
        ...pending.map(describePending),
      ]);
    },
  },
  {
    name: 'pair',
    summary: 'Show a QR code, and wait for a phone to scan it',
    flags: {
      page: { value: 'URL', help: "Where the phone's page is hosted (default: on the relay)" },
      ...TEXT_OR_JSON,
    },
    async run(input: Input): Promise<number> {
      const page = input.value('page');
      const pairing = await startPairing(home(), page && checkedUrl(page));
      const interrupted = new AbortController();
      for (const ending of ENDINGS) process.once(ending, () => interrupted.abort());
      print(
        wantsJson(input)
          ? jsonLine({ url: pairing.link })
          : `${qrCode(pairing.link)}\n\nScan this with your phone, or open the link there. It is good once, for ${PAIRING_SECONDS / 60} minutes.\n${pairing.link}\n`,
      );
      if (pairing.warning) tell(pairing.warning);
      const { phone, replaced } = await pairing.finish(interrupted.signal);
      return printResult(
        input,
        { name: phone.name, keyId: phone.keyId, replaced: replaced.map(({ keyId }) => keyId) },
        [
          '',
          describePhone(phone),
          ...replaced.map((earlier) => `This replaces its earlier pairing, ${nameOf(earlier)}.`),
          'Held calls now go to your phone.',
        ],
        jsonLine,
      );
    },
  },
  {
    name: 'phones',
    summary: 'List the paired phones, checked with the relay',
    flags: TEXT_OR_JSON,
    async run(input: Input): Promise<number> {
      const standing = await checkStanding(home());
      const rows = standing.account?.phones.map(describePhone) ?? [];
      return printResult(input, standingJson(standing), [...rows, ...standingLines(standing)]);
    },
  },
  {
    name: 'unpair',
    operands: '[PHONE…]',
    summary: 'Remove a phone, by its name or the start of its fingerprint',
    flags: { all: { help: 'Remove every phone' }, ...TEXT_OR_JSON },
    async run(input: Input): Promise<number> {
      // A fingerprint is printed with spaces, and a name may have some.
      const wanted = input.operands.join(' ');
      const { phones } = signedIn(home());
      const chosen = wanted ? phonesCalled(wanted, phones) : phones;
      if (wanted && chosen.length === 0) {
        throw new UserError(`No phone is called "${wanted}". See: grantwatch phones`);
      }
      if (chosen.length > 1 && !input.has('all')) {
        throw new UserError(
          `Name one by its fingerprint, or pass --all:\n${chosen.map(describePhone).join('\n')}`,
        );
      }
      const pending = await unpair(home(), chosen);
      const done = chosen.map(({ name }) => `Unpaired ${name}.`);
      return printResult(
        input,
        { removed: chosen.map(({ name, keyId }) => ({ name, keyId })), pending },
        [...(done.length > 0 ? done : ['No phone is paired.']), ...pending.map(describePending)],
      );
    },
  },
  {
    name: 'gate phone',
    operands: 'on|off',
    summary: 'Choose whether held calls go to the paired phones',
    flags: TEXT_OR_JSON,
    async run(input: Input): Promise<number> {
      const on = checkChoice('The value', input.operands[0] ?? '', ['on', 'off']) === 'on';
      if (!on) {
        switchPhone(home(), false);
        return printResult(input, { on }, ['Held calls stay on this computer.']);
      }

      const checked = await checkStanding(home());
      switchPhone(home(), true);
      return printResult(input, { on }, standingLines({ ...checked, account: signedIn(home()) }));
    },
  },
];
