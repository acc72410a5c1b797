// The browser's side of backup.py. The backup is also held in memory, which serves a new session after a
// lost connection even where storage is blocked.

const SWEEP_INTERVAL_MS = 600_000;
const EDIT_TIMEOUT_MS = 5_000; // for a cell's edit to reach the server and come back in the backup

class BackupClient {
  #storage = new TabStorage();
  #backup = null; // { manifest, key, linkId, tables: Map of identifier to Blob, sessionId }
  #transfer = null; // the backup as one Blob, while the server requests it in chunks
  #isStorageBlocked = false;
  #isUnsaved = false; // whether leaving now would lose work
  #pendingCount = 0;
  #editedAt = -Infinity;
  #queue;
  #send;

  constructor() {
    this.#queue = this.#storage.load().then(
      (backup) => {
        this.#backup = backup;
        setInterval(() => this.#storage.deleteExpired(), SWEEP_INTERVAL_MS);
      },
      (error) => console.warn("The backup cannot be loaded.", error),
    );
    addEventListener("input", (event) => {
      if (event.target.matches(".gdg-input")) this.#editedAt = performance.now();
    });
    addEventListener("beforeunload", (event) => {
      const isEditing = performance.now() - this.#editedAt < EDIT_TIMEOUT_MS;
      if (this.#isUnsaved || this.#pendingCount || isEditing) event.preventDefault();
    });
    addEventListener("pageshow", (event) => event.persisted && location.reload());

    // After reconnecting, Streamlit reruns only on input, and a new session would not know of that widget.
    const app = document.querySelector("[data-test-connection-state]");
    new MutationObserver(() => {
      if (app.dataset.testConnectionState === "CONNECTED") this.#send({ type: "reconnected" });
    }).observe(app, { attributeFilter: ["data-test-connection-state"] });
  }

  receive(data, send) {
    this.#send = send;
    const hasTables = Object.keys(data.tables ?? {}).length > 0;
    this.#pendingCount += hasTables;
    this.#queue = this.#queue
      .then(() => this.#process(data))
      .catch((error) => console.warn("The backup failed.", error))
      .finally(() => (this.#pendingCount -= hasTables));
  }

  async #process(data) {
    const isForeignSession = this.#backup && this.#backup.sessionId !== data.sessionId;
    if (data.isWaiting || (isForeignSession && !data.isRestored)) return this.#sendChunk(data);
    this.#transfer = null;
    if (data.manifest !== this.#backup?.manifest) this.#editedAt = -Infinity;

    const tables = new Map();
    for (const id of data.tableIds) {
      const table = id in data.tables ? new Blob([data.tables[id]]) : this.#backup?.tables.get(id);
      if (table) tables.set(id, table);
    }
    const missingIds = data.tableIds.filter((id) => !tables.has(id));
    if (missingIds.length) {
      // The server sends a table once, and a superseded run may never be rendered.
      this.#isUnsaved = true;
      if (this.#backup) for (const [id, table] of tables) this.#backup.tables.set(id, table);
      return this.#send({ type: "missing", tableIds: data.tableIds.filter((id) => !this.#backup?.tables.has(id)) });
    }

    const { manifest, key, sessionId } = data;
    this.#backup = { manifest, key, linkId: history.glassMine.linkId, tables, sessionId };
    try {
      document.cookie = `${data.cookie}=1; path=/; SameSite=Strict`;
      await this.#storage.save(this.#backup);
      this.#isStorageBlocked = false;
    } catch {
      this.#isStorageBlocked = true;
    }
    this.#isUnsaved = data.isIncomplete || (this.#isStorageBlocked && data.exceedsLink);
    if (this.#isStorageBlocked !== data.isStorageBlocked) this.#send({ type: "storage", isStorageBlocked: this.#isStorageBlocked });
  }

  /** The transfer is ASCII: a line of JSON, then a line for each table. */
  async #sendChunk({ sessionId, offset, chunkBytes }) {
    if (this.#backup && !this.#transfer) {
      const { manifest, key, linkId, tables } = this.#backup;
      const header = JSON.stringify({ manifest, key, linkId, tableIds: [...tables.keys()] });
      this.#transfer = new Blob([header, ...[...tables.values()].flatMap((table) => ["\n", table])]);
    }
    const transfer = this.#transfer ?? new Blob([]);
    const text = await transfer.slice(offset, offset + chunkBytes).text().catch(() => "");
    const isLast = !text || offset + chunkBytes >= transfer.size;
    this.#send({ type: "chunk", sessionId, offset, text, isLast, linkId: history.glassMine.linkId });
  }
}

export default function ({ data, setTriggerValue }) {
  window.glassMineBackup ??= new BackupClient();
  window.glassMineBackup.receive(data, (message) => setTriggerValue("message", message));
}
