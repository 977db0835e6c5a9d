/** What the SDK keeps across page reloads, in the storage that the app gave it. */

/** `localStorage` and `sessionStorage` are such. It is synchronous, so that a move is kept before it is sent. */
export interface KeyValueStorage {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

const FORMAT = 1;

/** Versioned JSON records under one prefix. Another tab may change them at any time, so nothing is cached. */
export class Records {
  constructor(
    private readonly storage: KeyValueStorage,
    private readonly prefix: string,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** One that is damaged, or of another format, counts as missing. */
  read<T>(name: string): T | undefined {
    const text = this.storage.getItem(this.prefix + name);
    try {
      const record = JSON.parse(text ?? "null");
      return record?.format === FORMAT ? record.value : undefined;
    } catch {
      return undefined;
    }
  }

  /** A storage that is full must not stop a match, so its error is only reported. */
  write(name: string, value: unknown): void {
    try {
      this.storage.setItem(this.prefix + name, JSON.stringify({ format: FORMAT, value }));
    } catch (error) {
      this.onError(error);
    }
  }

  /** Plain text, made the first time. It throws if that cannot be kept. */
  text(name: string, make: () => string): string {
    const kept = this.storage.getItem(this.prefix + name);
    if (kept) return kept;
    const made = make();
    this.storage.setItem(this.prefix + name, made);
    return made;
  }

  remove(name: string): void {
    this.storage.removeItem(this.prefix + name);
  }
}
