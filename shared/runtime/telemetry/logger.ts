import { type Logger, pino } from "pino";

export type { Logger };

/** JSON lines on standard output. They hold ids, hashes, codes and versions, and never a customer's or a draft's text. */
export const createLogger = (level: string): Logger =>
  pino({ level, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } });
