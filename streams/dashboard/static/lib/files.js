/** The files that a user chose or dropped, with those inside folders. */

/** `name` begins with the folder, if it came in one. @typedef {{ name: string, file: File }} NamedFile */

/** @param {HTMLInputElement} picker @returns {NamedFile[]} */
export function chosenFiles(picker) {
  return [...(picker.files ?? [])]
    .map((file) => ({ name: file.webkitRelativePath || file.name, file }))
    .filter(({ name }) => !name.includes("/."));
}

/**
 * Call it during the drop, after which the browser tells nothing more.
 * @param {DataTransfer} dropped
 * @param {number} most It stops at this many.
 */
export async function droppedFiles(dropped, most) {
  const items = [...dropped.items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  /** @type {NamedFile[]} */
  const files = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) {
      for await (const inside of filesIn(entry)) if (files.push(inside) >= most) return files;
    } else if (file) {
      files.push({ name: file.name, file });
    }
  }
  return files;
}

/** @param {FileSystemEntry} entry @returns {AsyncGenerator<NamedFile>} */
async function* filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise(/** @type {FileSystemFileEntry} */ (entry).file.bind(entry));
    yield { name: entry.fullPath.slice(1), file };
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise(reader.readEntries.bind(reader));
    if (!some.length) return;
    for (const inside of some) if (!inside.name.startsWith(".")) yield* filesIn(inside);
  }
}
