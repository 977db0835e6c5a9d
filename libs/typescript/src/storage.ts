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

  /** One that cannot be read, is of another format, or that `check` throws at, counts as missing. */
  read<T>(name: string, check?: (value: T) => void): T | undefined {
    const text = this.#reporting(() => this.storage.getItem(this.prefix + name));
    try {
      const record = JSON.parse(text ?? "null");
      if (record?.format !== FORMAT) return undefined;
      check?.(record.value);
      return record.value;
    } catch {
      return undefined;
    }
  }

  write(name: string, value: unknown): void {
    this.#reporting(() =>
      this.storage.setItem(this.prefix + name, JSON.stringify({ format: FORMAT, value })),
    );
  }

  /** Plain text, made anew unless what is kept is usable. It throws if that cannot be kept. */
  text(name: string, make: () => string, isUsable: (kept: string) => boolean): string {
    const key = this.prefix + name;
    const usable = () => {
      const kept = this.storage.getItem(key);
      return typeof kept === "string" && isUsable(kept) ? kept : undefined;
    };
    if (!usable()) this.storage.setItem(key, make());
    const kept = usable();
    if (!kept)
      throw new TypeError("The storage must give back at once what it is given, as localStorage does.");
    return kept;
  }

  remove(name: string): void {
    this.#reporting(() => this.storage.removeItem(this.prefix + name));
  }

  /** A storage that is full or shut must not stop a match, so its error is only reported. */
  #reporting<T>(use: () => T): T | undefined {
    try {
      return use();
    } catch (error) {
      this.onError(error);
      return undefined;
    }
  }
}
