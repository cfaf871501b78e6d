// Hands each notice from a computer to the part of the page that it concerns.
import { type Notice, openNotice } from '../approval/notices.ts';
import { deleteNotice } from './client.ts';
import type { Computer } from './store.ts';

type Handler<Given> = (computer: Computer, notice: Given) => unknown;

const handlers = new Map<string, Handler<Notice>>();

/** A notice may come more than once. It leaves the relay once `handler` has stored it. */
export function onNotice<Kind extends Notice['kind']>(
  kind: Kind,
  handler: Handler<Extract<Notice, { kind: Kind }>>,
): void {
  handlers.set(kind, handler as Handler<Notice>);
}

/** One that is damaged, or of a kind that this page does not know, is passed over. */
export async function receiveNotices(
  computer: Computer,
  sealed: readonly { id: string; box: string }[],
): Promise<void> {
  for (const { id, box } of sealed) {
    const notice = await openNotice(computer.keys.box, id, box).catch(() => undefined);
    const handler = notice && handlers.get(notice.kind);
    if (!handler) continue;

    await handler(computer, notice);
    // If this fails, the notice comes again.
    deleteNotice(computer, id).catch(() => undefined);
  }
}
