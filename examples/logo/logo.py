import vivant as v

WAVE = v.Path.smooth([(-9, 390), (120, 400), (280, 50), (500, 480), (720, 70), (970, 380)])
INKS = {0: "#ff5d73", 0.35: "#ffa14f", 0.65: "#ffe066", 1: "#4fe0c4"}
SWEEP = v.linear_gradient((170, 0), (790, 0), list(INKS.values()), list(INKS))


@v.animation(size=(960, 540), background="#14122b", loop=6)
def logo(f, name="vivant", motto="LIVING PICTURES"):
    word = v.text(name, (480, 300), 1320 / max(len(name), 6), align="center", weight=900)
    t, (left, _, right, bottom) = 6 * f.phase, word.bounds
    rule = v.Path.polyline([(left, bottom + 44), (right, bottom + 44)])
    line = v.mix(WAVE, rule, v.spring(t - 1.5, duration=1))
    drawn = line.trim(v.easing.expo_in_out(t, 5.1, 6), v.easing.sine_out(t, 0, 1.3))
    yield v.shape(drawn, stroke=SWEEP, width=7, cap="round")
    for n, letter in enumerate(word.letters):
        u = (n + 0.5) / len(word.letters)
        bead = v.Path.circle(WAVE.point_at(0.14 + 0.7 * u), 26 * v.spring(t - 0.2 - 0.7 * u, 0.4))
        glyph = v.mix(bead, letter.path, v.spring(t - 1.35 - 0.6 * u, duration=0.8))
        size = 1 - v.easing.back_in(t - 0.4 * u, 5.05, 5.5)
        yield v.shape(glyph, fill=v.tween(u, INKS)).scale(size, about=letter.bounds.center)
    small = v.text(motto, (486, bottom + 104), 27, "#d9d6f5", align="center", tracking=12).letters
    for letter, age in zip(small, v.stagger(t - 2.2, len(small), 0.03), strict=True):
        alpha = v.ease(age, 0, 0.3) * v.ease(t, 5.4, 5)
        yield letter.move(0, 26 - 26 * v.spring(age)).fade(alpha)
