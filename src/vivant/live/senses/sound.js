/** `f.sound`: it plays a file, sends that file's levels, or listens to the microphone. */
/** @import { Opener, SoundConfig } from "./senses.d.ts" */
import { LevelFiles } from "./audio/levels.js";
import { Microphone } from "./audio/microphone.js";
import { Playback } from "./audio/playback.js";

/** @type {Opener<SoundConfig>} */
export const openSound = (host) => {
  const view = Math.random();
  const levels = new LevelFiles(host);
  /** @type {Playback | Microphone | null} */
  let source = null;
  let closing = new AbortController();
  /** @type {string | undefined} */
  let chosen;
  let shownAt = 0;
  host.signal.addEventListener("abort", () => closing.abort());

  const choose = () => {
    const word = host.attribute()?.trim().toLowerCase() ?? "";
    if (word === chosen) return;
    // A seek drops live input, and so the microphone's place in front of the file.
    if (source instanceof Microphone && host.config.seconds)
      host.send({ type: "seek", t: shownAt });
    closing.abort();
    [chosen, closing, source] = [word, new AbortController(), null];
    if (word === "mic" && host.config.files["capture.js"])
      source = new Microphone(host, closing.signal);
    else if (word === "mic")
      host.say("This scene does not use f.sound, so the microphone stays off.");
    else if (word && word !== "none")
      host.say(`sound is "mic" or "none", not "${word}". A file goes in with --sound.`);
    if (!source && word !== "none" && host.config.files.mp3)
      source = new Playback(host, closing.signal);
  };
  choose();

  return {
    before(request) {
      const news = [...levels.news(shownAt), source?.news(request)];
      for (const each of news)
        if (each) request.events.push({ type: "feed", name: "sound", view, ...each });
    },
    after(status, request) {
      shownAt = status.t;
      if (source instanceof Playback) source.keepTo(status, request);
    },
    changed: choose,
  };
};
