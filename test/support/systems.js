// `it` and `describe` for tests that need something of the system. Elsewhere they show as skipped,
// with the reason.
const where = (holds, declare) => (reason, title, body) =>
  holds
    ? declare()(title, body)
    : it(`${title} (skipped: ${reason})`, function () {
        this.skip();
      });

export const isPosix = process.platform !== 'win32';
export const itOnPosix = where(isPosix, () => it);
export const itOnLinux = where(process.platform === 'linux', () => it);
export const describeOnPosix = where(isPosix, () => describe);
