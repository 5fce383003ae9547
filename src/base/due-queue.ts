interface Timed {
  /** Change it through `DueQueue.set` only. */
  dueAt: number;
  /** Its place in the heap, or -1. */
  dueIndex: number;
}

/** A binary heap whose items can move, so that a tick costs what is due and not what exists. */
export class DueQueue<T extends Timed> {
  readonly #heap: T[] = [];

  get size(): number {
    return this.#heap.length;
  }

  first(): T | undefined {
    return this.#heap[0];
  }

  /** Infinity takes the item out. */
  set(item: T, dueAt: number): void {
    if (dueAt === item.dueAt) return;
    item.dueAt = dueAt;
    if (dueAt < Infinity) {
      this.#sift(item, item.dueIndex < 0 ? this.#heap.length : item.dueIndex);
    } else {
      const last = this.#heap.pop() as T;
      if (last !== item) this.#sift(last, item.dueIndex);
      item.dueIndex = -1;
    }
  }

  #sift(item: T, from: number): void {
    const heap = this.#heap;
    let index = from;
    const swapWith = (other: number) => {
      heap[index] = heap[other];
      heap[index].dueIndex = index;
      index = other;
    };
    while (index > 0 && heap[(index - 1) >> 1].dueAt > item.dueAt) swapWith((index - 1) >> 1);
    for (let child = index * 2 + 1; child < heap.length; child = index * 2 + 1) {
      if (child + 1 < heap.length && heap[child + 1].dueAt < heap[child].dueAt) child++;
      if (heap[child].dueAt >= item.dueAt) break;
      swapWith(child);
    }
    heap[index] = item;
    item.dueIndex = index;
  }
}
