import { randomUUID } from 'node:crypto';
import type { Answer, Ending, TimedQuestion } from '../../gate/ask/editor-channel.ts';

const TICK_MS = 1000;
/** A settled call keeps its place for this long, to say how it ended. */
const LINGER_MS = 3000;

export interface HeldCall {
  /** Every button names its call by this, never by a place in a list. */
  readonly id: string;
  readonly question: TimedQuestion;
  readonly gone: Promise<Ending>;
  /** What the person chose in this window. The hook may yet take another answer. */
  sent?: Answer;
  ending?: Ending;
}

export const isOpen = ({ sent, ending }: HeldCall): boolean => !sent && !ending;

export const wasAnsweredHere = ({ ending }: HeldCall): boolean =>
  ending?.kind === 'answered' && ending.where === 'here';

/** The calls that hooks have put to this window. It runs a timer only while there is one. */
export class WaitingCalls {
  /** Oldest first, with those that have just been settled. */
  listed: readonly HeldCall[] = [];
  private readonly replies = new WeakMap<HeldCall, (isAllowed: boolean) => void>();
  private ticker?: NodeJS.Timeout;

  /** `onChange` is also called each second while a call waits. */
  constructor(private readonly onChange: () => void) {}

  get waiting(): HeldCall[] {
    return this.listed.filter(({ ending }) => !ending);
  }

  /** `isAllowed` stays pending unless a person answers here. */
  add(
    question: TimedQuestion,
    gone: Promise<Ending>,
  ): { call: HeldCall; isAllowed: Promise<boolean> } {
    const call: HeldCall = { id: randomUUID(), question, gone };
    const isAllowed = new Promise<boolean>((reply) => this.replies.set(call, reply));
    this.listed = [...this.listed, call];
    this.ticker ??= setInterval(this.onChange, TICK_MS);
    void gone.then((ending) => this.settle(call, ending));
    this.onChange();
    return { call, isAllowed };
  }

  find(id: unknown): HeldCall | undefined {
    return this.listed.find((call) => call.id === id);
  }

  /** Returns false, and sends nothing, for a call that is answered or settled already. */
  answer(call: HeldCall, answer: Answer): boolean {
    if (!isOpen(call)) return false;
    call.sent = answer;
    this.replies.get(call)?.(answer === 'allow');
    this.onChange();
    return true;
  }

  /**
   * Whether a click where this call is shown can be meant for no other. Toasts and hovers take
   * each other's place, and the person may be reaching for one that has just gone.
   */
  standsAlone(call: HeldCall): boolean {
    return this.listed.every((other) => other === call || wasAnsweredHere(other));
  }

  private settle(call: HeldCall, ending: Ending): void {
    call.ending = ending;
    if (this.waiting.length === 0) {
      clearInterval(this.ticker);
      this.ticker = undefined;
    }
    setTimeout(() => this.remove(call), LINGER_MS).unref();
    this.onChange();
  }

  private remove(call: HeldCall): void {
    this.listed = this.listed.filter((other) => other !== call);
    this.onChange();
  }
}
