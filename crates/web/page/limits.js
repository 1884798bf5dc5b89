// The limits in bytes, past which the server could not even read a message. It checks the others.

const NAME_BYTES = 64;
const CHAT_BYTES = 400;

/** @param {string} text */
const bytesIn = (text) => new TextEncoder().encode(text).length;

/** @param {string} name */
export const fitsName = (name) => bytesIn(name) <= NAME_BYTES;

/** @param {string} line */
export const fitsChat = (line) => bytesIn(line) <= CHAT_BYTES;
