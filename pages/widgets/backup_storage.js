// Where a tab stores its backup.
//   sessionStorage  the tab's identifier, the manifest and the encryption key. It ends with the tab.
//   IndexedDB       the encrypted tables, in one database for each tab.
//   localStorage    each database's expiry time, so that any tab can delete the stale ones.

const PREFIX = "glassmine-tab-";
const RECORD_KEY = "glassmine-backup";
const HOUR_MS = 3_600_000;
const OPEN_LIFETIME_MS = 14 * 24 * HOUR_MS; // of a tab that was never unloaded: asleep, discarded or crashed
const AWAY_LIFETIME_MS = HOUR_MS; // of a tab that went to another site
const PING_TIMEOUT_MS = 300;

const awaitRequest = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

class TabStorage {
  id = PREFIX + crypto.getRandomValues(new Uint32Array(4)).join("-");
  #channel = new BroadcastChannel("glassmine-tabs");
  #record = null;

  constructor() {
    this.#channel.onmessage = ({ data }) => {
      if (data.ping === this.id) this.#channel.postMessage({ pong: this.id });
    };
    // pageswap precedes pagehide on a navigation, but not when the tab is closed.
    let lifetime = "onpageswap" in window ? 0 : AWAY_LIFETIME_MS;
    addEventListener("pageswap", () => (lifetime = AWAY_LIFETIME_MS));
    addEventListener("pagehide", () => {
      try {
        if (this.#record) this.#writeRecord({ ...this.#record, isUnloaded: true }, lifetime);
      } catch {
        // The last record that could be written stays.
      }
    });
  }

  /** Return this tab's { manifest, key, linkId, tables }, or null. Throws if storage is blocked. */
  async load() {
    const record = JSON.parse(sessionStorage.getItem(RECORD_KEY));
    const isOwner = record && (await this.#isOwner(record));
    if (isOwner) {
      this.id = record.id;
      this.#writeRecord({ ...record, isUnloaded: false }, OPEN_LIFETIME_MS);
    } else {
      sessionStorage.removeItem(RECORD_KEY);
    }
    this.deleteExpired();
    if (!isOwner) return null;

    const tables = new Map();
    if (record.tableIds.length) {
      await this.#runTransaction("readonly", (store) => {
        for (const id of record.tableIds)
          store.get(id).onsuccess = ({ target }) => target.result && tables.set(id, target.result);
      });
    }
    return { manifest: record.manifest, key: record.key, linkId: record.linkId, tables };
  }

  /** Store the backup. The manifest is written last, so it never names a table that is not stored. */
  async save({ manifest, key, linkId, tables }) {
    const tableIds = [...tables.keys()];
    const storedIds = localStorage.getItem(this.id) ? (this.#record?.tableIds ?? []) : [];
    const addedIds = tableIds.filter((id) => !storedIds.includes(id));
    const removedIds = storedIds.filter((id) => !tables.has(id));
    localStorage.setItem(this.id, Date.now() + OPEN_LIFETIME_MS);
    if (addedIds.length)
      await this.#runTransaction("readwrite", (store) => addedIds.forEach((id) => store.put(tables.get(id), id)));
    this.#writeRecord({ id: this.id, manifest, key, linkId, tableIds, isUnloaded: false }, OPEN_LIFETIME_MS);
    if (removedIds.length)
      await this.#runTransaction("readwrite", (store) => removedIds.forEach((id) => store.delete(id)));
  }

  deleteExpired() {
    for (const id of Object.keys(localStorage)) {
      if (id.startsWith(PREFIX) && id !== this.id && Number(localStorage.getItem(id)) <= Date.now()) {
        indexedDB.deleteDatabase(id);
        localStorage.removeItem(id);
      }
    }
  }

  /** A duplicated tab and a reopened one also get the sessionStorage of the tab that they came from. */
  async #isOwner(record) {
    if (document.wasDiscarded || performance.getEntriesByType("navigation")[0]?.type === "reload") return true;
    if (record.expiresAt <= Date.now()) return false;
    return record.isUnloaded || !(await this.#isOpenElsewhere(record.id));
  }

  #isOpenElsewhere(id) {
    return new Promise((resolve) => {
      this.#channel.addEventListener("message", ({ data }) => data.pong === id && resolve(true));
      this.#channel.postMessage({ ping: id });
      setTimeout(resolve, PING_TIMEOUT_MS, false);
    });
  }

  #writeRecord(record, lifetime) {
    const expiresAt = Date.now() + lifetime;
    sessionStorage.setItem(RECORD_KEY, JSON.stringify({ ...record, expiresAt }));
    localStorage.setItem(this.id, expiresAt);
    this.#record = record;
  }

  async #runTransaction(mode, operate) {
    const request = indexedDB.open(this.id);
    request.onupgradeneeded = () => request.result.createObjectStore("tables");
    const database = await awaitRequest(request);
    try {
      const transaction = database.transaction("tables", mode);
      operate(transaction.objectStore("tables"));
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
    } finally {
      database.close();
    }
  }
}
