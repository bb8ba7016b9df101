/** Fetching a page's files. Each failure names the address and the cause. */
/** @import { Resource } from "./messages.d.ts" */

// Milliseconds: of silence before a download is given up, and before a slow script is looked into.
const PATIENCE = 15_000;
const SLOW_SCRIPT = 8000;
// Milliseconds before each further try, after a failure that may pass.
const RETRY_AFTER = [300, 1500];

// Kept, since the worker for Python gives Pyodide a `fetch` that comes here.
const browserFetch = fetch.bind(globalThis);

export class DownloadError extends Error {
  /** @param {string} url @param {string} cause @param {boolean} [mayPass] */
  constructor(url, cause, mayPass = false) {
    super(`${url.replace(/\?.*/, "")} ${cause}.`);
    this.mayPass = mayPass;
  }
}

const sleep = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));
// Only this event tells a Content Security Policy's refusal from a broken network.
/** @type {SecurityPolicyViolationEvent[]} */
const violations = [];
addEventListener("securitypolicyviolation", (event) => {
  if (event.disposition === "enforce") violations.splice(0, violations.push(event) - 16);
});

/** @param {string} url */
async function checkPolicy(url) {
  await sleep(50);
  const blocked = violations.findLast(
    ({ blockedURI, effectiveDirective }) =>
      (blockedURI && url.startsWith(blockedURI)) ||
      (blockedURI === "blob" && effectiveDirective === "worker-src"),
  );
  if (!blocked) return;
  const rule = blocked.effectiveDirective;
  throw new DownloadError(url, `is blocked by ${rule} in the page's Content Security Policy`);
}

/**
 * @param {Resource} resource @param {RequestCache} [cache]
 * @returns {Promise<{content: ArrayBuffer, type: string, url: string}>} `url` is after redirects
 */
export async function download(resource, cache) {
  for (let tries = 0; ; tries++) {
    try {
      return await downloadOnce(resource, tries ? "reload" : cache);
    } catch (error) {
      if (!(error instanceof DownloadError && error.mayPass && RETRY_AFTER[tries])) throw error;
      await sleep(RETRY_AFTER[tries]);
    }
  }
}

/** @param {Resource} resource @param {RequestCache} [cache] */
async function downloadOnce({ url, bytes }, cache) {
  const giveUp = new AbortController();
  let timer = 0;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => giveUp.abort(), PATIENCE);
  };
  /** @type {Response | undefined} */
  let response;
  try {
    wait();
    response = await browserFetch(url, { cache, signal: giveUp.signal });
    const { ok, status, headers, body } = response;
    if (!ok) throw new DownloadError(url, `answered ${status}`, status === 429 || status >= 500);
    const type = headers.get("content-type")?.split(";")[0] ?? "";
    const progress = new TransformStream({
      transform(chunk, output) {
        wait();
        output.enqueue(chunk);
      },
    });
    const content = await new Response(body?.pipeThrough(progress)).arrayBuffer();
    if (/^\s*</.test(new TextDecoder().decode(content.slice(0, 64))))
      throw new DownloadError(url, "is an HTML page. The server lacks the exported file");
    if (bytes !== undefined && content.byteLength !== bytes) {
      const fault = content.byteLength < bytes ? "cut short" : "not the exported file";
      const cause = `is ${fault}: it has ${content.byteLength} bytes, not ${bytes}`;
      throw new DownloadError(url, cause, true);
    }
    return { content, type, url: response.url };
  } catch (error) {
    if (error instanceof DownloadError) throw error;
    if (giveUp.signal.aborted)
      throw new DownloadError(url, `did not arrive: nothing came for ${PATIENCE / 1000} s`);
    if (response) throw new DownloadError(url, "is cut short: the connection broke", true);
    await checkPolicy(url);
    const probe = () =>
      browserFetch(url, { method: "HEAD", mode: "no-cors", signal: giveUp.signal });
    if (new URL(url).origin !== origin && (await probe().catch(() => null)))
      throw new DownloadError(url, "is on another origin, and is not served with CORS", true);
    throw new DownloadError(url, "cannot be reached", true);
  } finally {
    clearTimeout(timer);
  }
}

/** @param {Resource} resource @param {RequestCache} [cache] */
export async function downloadJson(resource, cache) {
  const { content, url } = await download(resource, cache);
  try {
    return { value: JSON.parse(new TextDecoder().decode(content)), url };
  } catch {
    throw new DownloadError(resource.url, "is cut short or damaged");
  }
}

/**
 * Runs a script by `start`. A browser never says why one failed, so that is found by fetching it.
 * @template T @param {Resource} script @param {(url: string) => Promise<T>} start
 * @returns {Promise<T>}
 */
export async function loadScript(script, start) {
  for (let url = script.url; ; url += url.includes("?") ? "&again" : "?again") {
    let timer = 0;
    /** @type {Promise<never>} */
    const lost = new Promise((_, reject) => {
      timer = setTimeout(() => download(script).catch(reject), SLOW_SCRIPT);
    });
    try {
      return await Promise.race([start(url), lost]);
    } catch (error) {
      if (error instanceof DownloadError) throw error;
      clearTimeout(timer);
      await checkPolicy(script.url);
      const { type } = await download(script);
      if (url === script.url) continue;
      if (!/script/.test(type))
        throw new DownloadError(url, `is served as ${type}, not JavaScript`);
      throw new DownloadError(url, `cannot run: ${error instanceof Error ? error.message : error}`);
    } finally {
      clearTimeout(timer);
    }
  }
}
