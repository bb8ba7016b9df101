"""How the browser's view paces its requests."""

from browsing import load_module

from vivant.paint.canvas.files import LocalFiles
from vivant.paint.canvas.packed import Packer

# Each answer takes as many refreshes of the display as `waits` says. The last is idle.
PLAY = """([messages, waits]) => new Promise((done) => {
    const canvas = document.body.appendChild(document.createElement("canvas"));
    const log = [];
    let asked = 0, refreshes = 0;
    const count = () => requestAnimationFrame(() => count(refreshes++));
    count();
    const note = (what) => log.push([what, refreshes]);
    const transport = async () => {
        const k = asked++;
        note(`ask ${k}`);
        for (let left = waits[k]; left > 0; left--) await new Promise(requestAnimationFrame);
        await new Promise((next) => setTimeout(next));
        note(`answer ${k}`);
        return new Uint8Array(messages[k]);
    };
    const onFrame = ({ t, idle }) => {
        note(`paint ${t}`);
        if (idle) done(log);
    };
    new lib.View(canvas, transport, { onFrame });
})"""


def test_late_answers_are_followed_up_at_once_and_none_is_lost_or_piles_up(chromium):
    waits = [0, 2, 0, 0, 1, 3, 2, 0, 2, 2, 0, 0]
    packer, frames = Packer(LocalFiles()), range(len(waits))
    messages = [list(packer.pack(None, (0, 0), {"t": k, "idle": k == frames[-1]})) for k in frames]
    with chromium.new_page() as page:
        load_module(page, "view.js")
        refresh = dict(page.evaluate(PLAY, [messages, waits]))
    log = list(refresh)
    assert [each for each in log if each.startswith("paint")] == [f"paint {k}" for k in frames]
    at = log.index
    assert all(at(f"answer {k}") < at(f"ask {k + 1}") for k in frames[:-1])
    assert all(at(f"paint {k}") < at(f"answer {k + 2}") for k in frames[:-2])
    assert all(refresh[f"ask {k + 1}"] == refresh[f"answer {k}"] for k in frames if waits[k] > 1)
