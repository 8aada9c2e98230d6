/** Asking the browser for sound. Each failure is an Error whose message tells a person what to do. */

// Whose voice it is, among neighbours' microphones, is told by levels, which must stay as they are.
const UNTOUCHED = { autoGainControl: false, noiseSuppression: false };

/** @type {Record<string, string>} */
const MICROPHONE_FAULTS = {
  NotAllowedError:
    "The microphone is blocked. Allow it beside the address bar, and in your system’s privacy settings, then try again.",
  NotFoundError: "No microphone was found. Connect one, then try again.",
  OverconstrainedError: "The chosen microphone is not connected. Press Change to pick another.",
};

/** Those to choose from. A browser names them only once this site has been allowed one. */
export async function microphones() {
  const all = (await navigator.mediaDevices?.enumerateDevices().catch(() => null)) ?? [];
  return all.filter(({ kind, label }) => kind === "audioinput" && label);
}

/**
 * @param {boolean} shared Several people speak into it, and nothing plays from the loudspeakers.
 * @param {string} [device] One of `microphones`. Left out, it is the browser's choice.
 */
export async function microphone(shared, device) {
  const deviceId = device ? { exact: device } : undefined;
  const audio = { ...UNTOUCHED, echoCancellation: !shared, deviceId };
  return devices()
    .getUserMedia({ audio })
    .catch(({ name }) => {
      const busy = "The microphone cannot be opened. Another program may be using it.";
      throw new Error(MICROPHONE_FAULTS[name] ?? busy);
    });
}

/** The sound of a tab that the person picks. Its picture must be asked for too, and is not read. */
export async function tabSound() {
  const options = {
    video: { displaySurface: "browser", frameRate: 1 },
    audio: { ...UNTOUCHED, echoCancellation: false },
    selfBrowserSurface: "exclude",
  };
  if (!devices().getDisplayMedia) throw new Error("This browser cannot listen to a tab.");
  const stream = await devices()
    .getDisplayMedia(options)
    .catch(() => {
      throw new Error("No tab was shared. Try again, and pick the call’s tab.");
    });
  if (stream.getAudioTracks().length) return stream;
  release(stream);
  throw new Error(
    "That came without sound. Pick the call’s tab, and switch on “Also share tab audio”. Chrome and Edge can do this; Firefox and Safari cannot.",
  );
}

/** @param {MediaStream} stream */
export function release(stream) {
  for (const track of stream.getTracks()) track.stop();
}

function devices() {
  if (isSecureContext) return navigator.mediaDevices;
  throw new Error(
    "Browsers give a microphone only to a secure page. Start the server with --share, and open the address that it shows.",
  );
}
