// Written by Espalier. It gives a test the clock, timers and randomness under which its result was recorded.

import { createRequire, syncBuiltinESMExports } from "node:module";

type Patch = [owner: object, name: string, value: unknown];
type Handler = (...args: unknown[]) => void;

interface Timer {
  id: number;
  due: number;
  period: number | undefined;
  run: () => void;
}

const START = Date.UTC(2024, 0, 15, 12);
const MOST_TIMERS = 200;
const host = globalThis as unknown as { setImmediate(run: () => void): void; performance: object; crypto: object };
const builtIn = createRequire(`${process.cwd()}/`);
const realImmediate = host.setImmediate;

/** Resolves when no promise callback is left to run. */
export function flush(): Promise<void> {
  return new Promise((resolve) => realImmediate(resolve));
}

export class VirtualWorld {
  /** Whether anything has asked for the time, a timer or a random number. */
  used = false;
  timers: Timer[] = [];
  private elapsed = 0;
  private readings = 0;
  private lastId = 0;
  private seed = 1;
  private undo: (() => void)[] = [];

  reset(): void {
    this.used = false;
    if (this.timers.length > 0) this.timers = [];
    this.elapsed = this.readings = this.lastId = 0;
    this.seed = 1;
  }

  install(): void {
    this.installClock();
    this.patch([...this.timerPatches(), ...this.randomPatches()]);
  }

  installClock(): void {
    const now = () => START + this.now();
    const clock = new Proxy(Date, {
      apply: (real) => new real(now()).toString(),
      construct: (real, args, target) => Reflect.construct(real, args.length > 0 ? args : [now()], target),
    });
    this.patch([
      [Date, "now", now],
      [Date.prototype, "constructor", clock],
      [host, "Date", clock],
      [host.performance, "now", () => this.now()],
    ]);
  }

  uninstall(): void {
    for (const restore of this.undo.splice(0)) restore();
    syncBuiltinESMExports();
  }

  /** Fires timers in order until `done` holds or none is left. */
  async runUntil(done: () => boolean): Promise<void> {
    for (let fired = 0; fired < MOST_TIMERS; fired++) {
      await flush();
      const timer = done() ? undefined : this.timers.sort((a, b) => a.due - b.due).shift();
      if (!timer) return;
      this.elapsed = timer.due;
      if (timer.period !== undefined) this.timers.push({ ...timer, due: timer.due + timer.period });
      timer.run();
    }
  }

  private now(): number {
    this.used = true;
    // Time creeps on under a loop that waits for it.
    return this.elapsed + (this.readings++ >> 6);
  }

  private random(): number {
    this.used = true;
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return this.seed / 2 ** 32;
  }

  private schedule(handler: Handler, delay: unknown, args: unknown[], repeats: boolean): object {
    this.used = true;
    const id = ++this.lastId;
    const wait = Math.max(1, Number(delay) || 0);
    this.timers.push({ id, due: this.elapsed + wait, period: repeats ? wait : undefined, run: () => handler(...args) });
    const handle: object = {
      ref: () => handle,
      unref: () => handle,
      hasRef: () => true,
      [Symbol.toPrimitive]: () => id,
    };
    return handle;
  }

  private timerPatches(): Patch[] {
    const cancel = (handle: unknown) => void (this.timers = this.timers.filter(({ id }) => id !== Number(handle)));
    const timer =
      (repeats: boolean) =>
      (run: Handler, delay: unknown, ...args: unknown[]) =>
        this.schedule(run, delay, args, repeats);
    const sleep = (delay: unknown, value: unknown) => new Promise((wake) => this.schedule(wake, delay, [value], false));
    return [
      [host, "setTimeout", timer(false)],
      [host, "setInterval", timer(true)],
      [host, "setImmediate", (run: Handler, ...args: unknown[]) => this.schedule(run, 0, args, false)],
      [host, "clearTimeout", cancel],
      [host, "clearInterval", cancel],
      [host, "clearImmediate", cancel],
      [builtIn("node:timers/promises"), "setTimeout", sleep],
    ];
  }

  private randomPatches(): Patch[] {
    const integer = (limit: number) => Math.floor(this.random() * limit);
    const uuid = () => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => integer(16).toString(16));
    const fill = (view: ArrayBufferView) => {
      const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
      bytes.forEach((_, index) => (bytes[index] = integer(256)));
      return view;
    };
    const crypto = builtIn("node:crypto");
    const { randomBytes, randomInt } = crypto;
    // The real ones still check the arguments, and serve a callback.
    const bytes = (...args: unknown[]) => (args.length === 1 ? fill(randomBytes(args[0])) : randomBytes(...args));
    const between = (...args: number[]) => {
      const [min, max] = args.length === 1 ? [0, args[0]] : args;
      return randomInt(...args) === undefined ? undefined : min + integer(max - min);
    };
    return [
      [Math, "random", () => this.random()],
      [host.crypto, "getRandomValues", fill],
      [host.crypto, "randomUUID", uuid],
      [crypto, "randomUUID", uuid],
      [crypto, "randomBytes", bytes],
      [crypto, "randomInt", between],
    ];
  }

  private patch(patches: Patch[]): void {
    for (const [owner, name, value] of patches) {
      const original = Object.getOwnPropertyDescriptor(owner, name);
      Object.defineProperty(owner, name, { value, configurable: true, writable: true });
      this.undo.push(() =>
        original ? Object.defineProperty(owner, name, original) : Reflect.deleteProperty(owner, name),
      );
    }
    syncBuiltinESMExports();
  }
}

/** Runs the body of a test. */
export async function inVirtualWorld(body: () => unknown): Promise<void> {
  const world = new VirtualWorld();
  world.install();
  try {
    let settled = false;
    const result = (async () => body())();
    const finish = () => (settled = true);
    result.then(finish, finish);
    await world.runUntil(() => settled);
    if (!settled) throw new Error("The test waits for a promise that never settles");
    await result;
    await world.runUntil(() => false);
  } finally {
    world.uninstall();
  }
}
