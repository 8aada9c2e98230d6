/** One tab of a browser listens to a meeting at a time. A second would have everything said twice. */

const ATTEMPTS = 4; // a page that is being reloaded takes a moment to let go
const WAIT_MS = 250;

/** @param {string} meeting @returns {Promise<() => void>} Gives the claim up. */
export async function claim(meeting) {
  if (!navigator.locks) return () => {}; // an insecure page, which gets no microphone either
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const release = await new Promise((answer) => {
      navigator.locks.request(`listen:${meeting}`, { ifAvailable: true }, (lock) =>
        lock ? new Promise(answer) : answer(null),
      );
    });
    if (release) return release;
    await new Promise((wake) => setTimeout(wake, WAIT_MS));
  }
  throw new Error("Another tab of this browser is already listening to this meeting.");
}
