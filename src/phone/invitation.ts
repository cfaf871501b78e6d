// The pairing screen, reached by a link that is opened or pasted.
import { type Invitation, invitationIn } from '../approval/pairing.ts';
import { claim } from './claim.ts';
import { follow } from './computers.ts';
import { byId, onPress, setEnabled, tell } from './dom.ts';
import { visibleLine } from './visible.ts';

let offered: Invitation | undefined;

function mainTitle(): string {
  if (!byId('welcome').hidden) return 'welcome-title';
  return byId('requests').hidden ? 'computers-title' : 'requests-title';
}

function show(invitation?: Invitation): void {
  offered = invitation;
  byId('invitation').hidden = !invitation;
  byId('invitation-computer').textContent = visibleLine(invitation?.computer ?? '');
  byId('invitation-relay').textContent = visibleLine(invitation?.relay ?? '');
  tell(byId('invitation-problem'));
  byId(invitation ? 'invitation-title' : mainTitle()).focus();
}

function open(link: string): void {
  const invitation = invitationIn(link);
  tell(
    byId('paste-problem'),
    invitation ? '' : 'That is not a whole pairing link. Scan or copy it again.',
  );
  if (invitation) show(invitation);
  else byId('link').focus();
}

/** The fragment holds the secret, so it leaves the address bar at once. */
function openAddress(): void {
  if (!location.hash) return;
  const link = location.href;
  history.replaceState(null, '', location.pathname + location.search);
  open(link);
}

async function pair(invitation: Invitation): Promise<void> {
  setEnabled(byId('pair'), false);
  tell(byId('invitation-problem'));
  try {
    await follow(await claim(invitation));
    if (offered === invitation) show();
    void navigator.storage.persist();
  } catch (error) {
    tell(byId('invitation-problem'), (error as Error).message);
  }
  setEnabled(byId('pair'), true);
}

export function startPairing(): void {
  const field = byId('link') as HTMLInputElement;
  byId('paste').hidden = false;
  byId('paste').addEventListener('submit', (event) => {
    event.preventDefault();
    open(field.value);
    field.value = '';
  });
  onPress(byId('pair'), () => offered && pair(offered));
  onPress(byId('cancel'), () => show());
  addEventListener('hashchange', openAddress);
  openAddress();
}
