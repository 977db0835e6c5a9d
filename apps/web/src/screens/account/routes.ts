export const ACCOUNT_SCREENS = {};
