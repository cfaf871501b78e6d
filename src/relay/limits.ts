export interface Rate {
  burst: number;
  perSecond: number;
}

export const LIMITS = {
  channelsPerUser: 50,
  requestsPerUser: 1000,
  bytesPerUser: 32 << 20,
  requestSeconds: 900,
  noticesPerChannel: 200,
  noticeSeconds: 7 * 24 * 3600,
  /** Of every body but a request's. */
  smallBodyBytes: 16 << 10,
  inboxBytes: 4 << 20,
  uploadingBytes: 16 << 20,
  user: { burst: 3000, perSecond: 100, open: 2000 },
  phone: { burst: 300, perSecond: 10, open: 16 },
  failedSignIns: { burst: 30, perSecond: 0.5 },
  pushes: { burst: 20, perSecond: 0.5 },
} as const;
