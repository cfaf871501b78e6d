// Kills, suspends and restarts the real hook, relay and page in a seeded order. What the phone says
// must never differ from the log, and once all is up again the phone must say it of every call.
// GRANTWATCH_CHAOS=10-40 runs those seeds. Timing has a part in a run too, so a failure lists its
// steps.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../../conformance/generators/random.mjs';
import { heldCalls } from '../../src/gate/ask/held.ts';
import { readLog } from '../../src/gate/log.ts';
import { buttonIn, cardOn, historyOn, pairedPage, startBrowser } from '../support/handset.js';
import { itOnPosix } from '../support/scratch.js';
import { Stage } from '../support/stage.js';
import { until } from '../support/until.cjs';

const [FIRST, LAST = FIRST] = (process.env.GRANTWATCH_CHAOS ?? '1-3').split('-').map(Number);
const STEPS = 30;
/** The history shows ten. */
const MAX_CALLS = 9;
const PATIENCE_MS = 90_000;

/** By a line's outcome and who decided it. */
const LABELS = {
  'allowed phone': 'Allowed',
  'denied phone': 'Denied',
  'allowed editor': 'Allowed in the editor',
  'denied editor': 'Denied in the editor',
  'denied timeout': 'Timed out',
  'denied gate': 'Refused by the gate',
  'cancelled gate': 'Cancelled',
};
const CLAIMING_NOTHING = ['Sending', 'Sent', 'Answer not confirmed', 'Expired', 'Closed elsewhere'];

function labelsIn(log) {
  const pairs = log.map(({ action, outcome, by }) => [
    action.split(' ').at(-1),
    LABELS[`${outcome} ${by}`],
  ]);
  const labels = Object.fromEntries(pairs);
  assert.equal(Object.keys(labels).length, log.length, `a call has two lines: ${pairs}`);
  return labels;
}

/** The relay and the page are each `up`, `frozen` or `down`. */
class World {
  relay = 'up';
  phone = 'up';
  calls = [];
  faults = [];
  frozen = [];

  constructor(random) {
    this.random = random;
  }

  async start(browser) {
    this.devtools = await browser.newBrowserCDPSession();
    this.stage = await new Stage().start();
    this.home = this.stage.computer.home;
    this.page = await pairedPage(browser, this.stage.computer, this.faults);
    this.context = this.page.context();
    this.editor = this.stage.openEditor();
  }

  get waiting() {
    return this.calls.filter(({ result }) => !result);
  }

  async hold() {
    const name = `call-${this.calls.length}-x`;
    const timeout = this.random.pick([3, 30, 30]);
    this.stage.computer.write({
      '~/.grantwatch/gate.json': { version: 1, mode: 'risky', timeout },
    });
    const call = { name, ...this.stage.hold(name) };
    void call.done.then((result) => (call.result = result));
    this.calls.push(call);

    // Now and then, the next blow meets a hook that is still starting.
    if (this.random.chance(0.15)) return;
    const isNoted = ({ pid, requests }) => pid === call.child.pid && requests.length > 0;
    call.isSent = await until(
      'the request',
      () => heldCalls(this.home).some(isNoted) || call.result,
      PATIENCE_MS,
    );
    if (this.relay === 'up' && this.phone === 'up') await this.cardOf(call);
  }

  /** Undefined if it does not show soon, which after an outage it need not. */
  async cardOf({ name }) {
    const card = cardOn(this.page, name);
    return card.waitFor({ timeout: 1500 }).then(
      () => card,
      () => undefined,
    );
  }

  async tap(call) {
    const button = this.random.pick(['Allow', 'Deny']);
    const card = await this.cardOf(call);
    // The card may leave under the finger.
    if (card) {
      await buttonIn(card, button)
        .click({ timeout: 3000 })
        .catch(() => {});
    }
  }

  answerInEditor({ name }) {
    const isAllowed = this.random.chance(0.5);
    this.editor.waiting.find(({ text }) => text.includes(name))?.reply(isAllowed);
  }

  async signalPage(signal) {
    const { processInfo } = await this.devtools.send('SystemInfo.getProcessInfo');
    const renderers = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
    renderers.forEach((pid) => signalIfThere(pid, signal));
    return renderers;
  }

  thawPage() {
    this.frozen.splice(0).forEach((pid) => signalIfThere(pid, 'SIGCONT'));
  }

  async mendRelay() {
    if (this.relay === 'frozen') this.stage.relay.child.kill('SIGCONT');
    if (this.relay === 'down') await this.stage.startRelay();
    this.relay = 'up';
  }

  async mendPage() {
    this.thawPage();
    if (this.phone === 'down') {
      this.page = await this.context.newPage();
      await this.page.goto(this.stage.url);
    }
    this.phone = 'up';
  }

  /** Each is its weight, whether it can happen now, and what it does. */
  steps() {
    const { stage, relay, phone, random } = this;
    const latest = this.calls.slice(-2);
    const call = random.pick(random.chance(0.8) && this.waiting.length ? this.waiting : latest);
    const signalHook = (signal) => () => call.child.kill(signal);
    const relayGoes = (state, act) => async () => {
      await act();
      this.relay = state;
    };
    const pageGoes = (state, act) => async () => {
      await act();
      this.phone = state;
    };
    const crash = async () => {
      await Promise.all([this.page.waitForEvent('crash'), this.signalPage('SIGKILL')]);
      await this.page.close();
    };
    const freeze = async () => (this.frozen = await this.signalPage('SIGSTOP'));
    // A frozen relay holds the page's own files back.
    const mayLoad = relay !== 'frozen';
    return {
      hold: [this.waiting.length ? 4 : 20, this.calls.length < MAX_CALLS, () => this.hold()],
      tap: [8, call && phone === 'up', () => this.tap(call)],
      'answer in the editor': [3, call, () => this.answerInEditor(call)],
      'end the hook': [1, call, signalHook('SIGTERM')],
      'kill the hook': [2, call, signalHook('SIGKILL')],
      'freeze the hook': [2, call, signalHook('SIGSTOP')],
      'thaw the hook': [2, call, signalHook('SIGCONT')],
      'kill the relay': [2, relay !== 'down', relayGoes('down', () => stage.killRelay())],
      'freeze the relay': [
        1,
        relay === 'up',
        relayGoes('frozen', () => stage.relay.child.kill('SIGSTOP')),
      ],
      'mend the relay': [5, relay !== 'up', () => this.mendRelay()],
      'close the page': [1, phone === 'up', pageGoes('down', () => this.page.close())],
      'kill the page': [1, phone === 'up', pageGoes('down', crash)],
      'freeze the page': [1, phone === 'up', pageGoes('frozen', freeze)],
      'reload the page': [2, phone === 'up' && mayLoad, () => this.page.reload()],
      'mend the page': [8, phone !== 'up' && mayLoad, () => this.mendPage()],
      'read the log': [1, true, () => stage.log()],
      wait: [2, true, () => sleep(random.next() * 1000)],
    };
  }

  /** The phone is read first, since it may learn of a line only after that is written. */
  async check() {
    const said = this.phone === 'up' ? await historyOn(this.page) : {};
    const logged = labelsIn(readLog(this.home));
    for (const [name, label] of Object.entries(said)) {
      if (!CLAIMING_NOTHING.includes(label)) assert.equal(label, logged[name], name);
    }
    for (const { name, result } of this.calls) {
      if (result?.answer === 'allow') assert.match(logged[name], /^Allowed/, name);
    }
  }

  async mendAll() {
    for (const { child } of this.calls) child.kill('SIGCONT');
    await this.mendRelay();
    await this.mendPage();
    const answered = () => {
      for (const call of this.waiting) this.answerInEditor(call);
      return this.waiting.length === 0;
    };
    await until('the hooks', answered, PATIENCE_MS);
    await until('the receipts', () => heldCalls(this.home).length === 0, PATIENCE_MS);
  }

  /** A call that ended before any phone was asked may have no row. */
  async checkAgreement() {
    const logged = labelsIn(await this.stage.log());
    const agrees = async () => {
      await this.check();
      const said = await historyOn(this.page);
      const isTold = ({ name, isSent }) => (said[name] ? said[name] === logged[name] : !isSent);
      return this.calls.every(isTold) && (await this.page.getByRole('article').count()) === 0;
    };
    await until(`the phone to say ${JSON.stringify(logged)}`, agrees, PATIENCE_MS);
    return logged;
  }

  async stop() {
    this.thawPage();
    this.stage?.stop();
    await this.context?.close();
  }
}

function signalIfThere(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

describe('the phone and the log, while things break', function () {
  this.timeout(400_000);
  let browser, world;

  before(async () => (browser = await startBrowser()));
  afterEach(() => world.stop());
  after(() => browser.close());

  for (let seed = FIRST; seed <= LAST; seed++) {
    itOnPosix('signals', `never disagree, with the seed ${seed}`, async () => {
      const random = new Random(seed);
      const story = [];
      world = new World(random);
      await world.start(browser);
      try {
        while (story.length < STEPS) {
          const choices = Object.entries(world.steps()).flatMap(([name, [weight, can, act]]) =>
            can ? Array(weight).fill([name, act]) : [],
          );
          const [name, act] = random.pick(choices);
          story.push(name);
          await act();
          await world.check();
        }
        await world.mendAll();
        const logged = await world.checkAgreement();
        assert.notDeepEqual(logged, {});
        assert.deepEqual(world.faults, []);
        if (process.env.GRANTWATCH_CHAOS) console.log(seed, Object.values(logged).join(', '));
      } catch (error) {
        throw new Error(`${error.message}\nAfter: ${story.join(', ')}`, { cause: error });
      }
    });
  }
});
