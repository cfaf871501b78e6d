import { renderUnicodeCompact } from 'uqr';
import { PAIRING_SECONDS } from '../approval/routes.ts';
import { accountOf, signedIn, switchPhone } from '../gate/ask/phone/account.ts';
import { describePhone, startPairing, unpair } from '../gate/ask/phone/pair.ts';
import { checkedUrl, signIn, signOut } from '../gate/ask/phone/session.ts';
import { UserError } from '../workspace/errors.ts';
import { thisMachine } from '../workspace/machine.ts';
import { type Command, type Input, TEXT_OR_JSON, checkChoice } from './command.ts';
import { jsonLine, printResult, wantsJson } from './result.ts';
import { print, tell, wantsColour } from './terminal.ts';

const home = (): string => thisMachine().home;

/** White on black whatever the terminal's own colours, as a camera needs. */
const qrCode = (link: string): string =>
  renderUnicodeCompact(link, { border: 2 }).replace(/^.+$/gm, (line) =>
    wantsColour() ? `\x1b[97;40m${line}\x1b[0m` : line,
  );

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
      const signedOut = await signOut(home());
      return printResult(input, { signedOut }, [
        signedOut ? 'Signed out.' : 'You are not signed in.',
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
      print(
        wantsJson(input)
          ? jsonLine({ url: pairing.link })
          : `${qrCode(pairing.link)}\n\nScan this with your phone, or open the link there. It is good once, for ${PAIRING_SECONDS / 60} minutes.\n${pairing.link}\n`,
      );
      if (pairing.warning) tell(pairing.warning);
      const interrupted = new AbortController();
      process.once('SIGINT', () => interrupted.abort());
      const phone = await pairing.finish(interrupted.signal);
      return printResult(
        input,
        { name: phone.name, keyId: phone.keyId },
        ['', describePhone(phone), 'Held calls now go to your phone.'],
        jsonLine,
      );
    },
  },
  {
    name: 'phones',
    summary: 'List the paired phones',
    flags: TEXT_OR_JSON,
    run(input: Input): number {
      const { relay, on = false, phones = [] } = accountOf(home()) ?? {};
      let state = on
        ? `Held calls go to the phones through ${relay?.url}.`
        : 'The phones are switched off.';
      if (phones.length === 0) state = 'No phone is paired.';
      return printResult(
        input,
        {
          relay: relay?.url ?? null,
          on,
          phones: phones.map(({ name, keyId, pairedAt }) => ({ name, keyId, pairedAt })),
        },
        [...phones.map(describePhone), state],
      );
    },
  },
  {
    name: 'unpair',
    operands: '[PHONE]',
    summary: 'Remove a phone, by its name or the start of its fingerprint',
    flags: { all: { help: 'Remove every phone' }, ...TEXT_OR_JSON },
    async run(input: Input): Promise<number> {
      const [wanted] = input.operands;
      const { phones } = signedIn(home());
      const chosen = phones.filter(
        ({ name, keyId }) =>
          !wanted || name === wanted || keyId.startsWith(wanted.replaceAll(' ', '')),
      );
      if (wanted && chosen.length === 0) {
        throw new UserError(`No phone is called "${wanted}". See: grantwatch phones`);
      }
      if (chosen.length > 1 && !input.has('all')) {
        throw new UserError(
          `Name one by its fingerprint, or pass --all:\n${chosen.map(describePhone).join('\n')}`,
        );
      }
      await unpair(home(), chosen);
      return printResult(
        input,
        { removed: chosen.map(({ name, keyId }) => ({ name, keyId })) },
        chosen.length > 0 ? chosen.map(({ name }) => `Unpaired ${name}.`) : ['No phone is paired.'],
      );
    },
  },
  {
    name: 'gate phone',
    operands: 'on|off',
    summary: 'Choose whether held calls go to the paired phones',
    flags: TEXT_OR_JSON,
    run(input: Input): number {
      const on = checkChoice('The value', input.operands[0] ?? '', ['on', 'off']) === 'on';
      switchPhone(home(), on);
      return printResult(input, { on }, [
        on ? 'Held calls go to your phones.' : 'Held calls stay on this computer.',
      ]);
    },
  },
];
