/** How long a first answer may go on after it is out of date, in milliseconds. */
const GRACE = 120;

/** A task calls shown once it has put something on the page, after which it is dropped at once. */
export type Task = (signal: AbortSignal, shown: () => void) => Promise<void>;

/**
 * Runs only the newest of the tasks it is given, and cancels the one before.
 * A quick first answer is allowed to land, or nothing would repaint until a slider is let go.
 */
export class Latest {
  private running?: { controller: AbortController; protectedUntil: number };
  private waiting?: Task;
  private timer?: ReturnType<typeof setTimeout>;

  run(task: Task): void {
    this.waiting = task;
    clearTimeout(this.timer);
    const wait = (this.running?.protectedUntil ?? 0) - performance.now();
    if (wait > 0) this.timer = setTimeout(() => this.startWaiting(), wait);
    else this.startWaiting();
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.running?.controller.abort();
    this.running = this.waiting = undefined;
  }

  private startWaiting(): void {
    const task = this.waiting;
    if (!task) return;
    this.cancel();
    const running = (this.running = { controller: new AbortController(), protectedUntil: performance.now() + GRACE });
    const release = () => {
      running.protectedUntil = 0;
      if (this.running === running) this.startWaiting();
    };
    void task(running.controller.signal, release).finally(release);
  }
}
