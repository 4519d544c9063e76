// Requests and answers, as one line of JSON each, on two blocking descriptors.

const { readSync, writeSync } = require("node:fs");

const NEWLINE = 10;

/**
 * Answers requests until their pipe closes.
 * @param {number} input
 * @param {number} output
 * @param {Record<string, (request: any) => unknown>} operations
 */
async function serve(input, output, operations) {
  let buffer = Buffer.allocUnsafe(1 << 20);
  for (;;) {
    // The other side waits for each answer, so a request ends where the data does.
    let length = 0;
    do {
      if (length === buffer.length) buffer = Buffer.concat([buffer], 2 * length);
      const count = readSync(input, buffer, length, buffer.length - length, null);
      if (count === 0) return;
      length += count;
    } while (buffer[length - 1] !== NEWLINE);

    const request = JSON.parse(buffer.toString("utf8", 0, length));
    let answer;
    try {
      answer = { Ok: await operations[request.operation](request) };
    } catch (error) {
      answer = { Err: error instanceof Error ? error.message : String(error) };
    }
    const bytes = Buffer.from(`${JSON.stringify(answer)}\n`);
    for (let written = 0; written < bytes.length;) written += writeSync(output, bytes, written);
  }
}

module.exports = { serve };
