export const HISTORY_SCREENS = {};
