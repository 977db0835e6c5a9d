/** What this SDK tells a server that it can play and check. A test keeps it equal to what the server has. */

/** The level of the API that it was written for. */
export const CLIENT_LEVEL = 2;

/** The newest log format that `@tapete/sdk/checking` reads. */
export const LOG_FORMAT = 1;

/**
 * By game, the newest version of the rules whose views and events it has types for. A game left out means 1.
 *
 * It replays no rules, so nothing else ties it to a version. An app that draws less says so in `Client`'s `rules`.
 */
export const RULES: Readonly<Record<string, number>> = { brisca: 2, guinyot: 2, ludo: 2 };
