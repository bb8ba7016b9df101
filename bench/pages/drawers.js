// The shoal of plain_fish.js, drawn as each library's own guides would have it.

/** Points along an SVG path, about as close together as its curves need at a fish's size. */
function pointsOf(data, count = 32) {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("d", data);
  const step = path.getTotalLength() / count;
  return Array.from({ length: count }, (_, n) => path.getPointAtLength(n * step));
}

window.drawWithP5 = ({ poses, fish, size }) =>
  new Promise((resolve) => {
    const outlines = poses.map((data) => pointsOf(data));
    p5.disableFriendlyErrors = true;
    new p5((p) => {
      let colors;
      p.setup = () => {
        p.createCanvas(...size);
        p.noStroke();
        p.noLoop();
        colors = fish.map((each) => p.color(each.color));
        resolve(() => p.redraw());
      };
      p.draw = () => {
        p.clear();
        fish.forEach(({ x, y, vx, vy, scale, beat }, n) => {
          p.push();
          p.translate(x, y);
          p.rotate(Math.atan2(vy, vx));
          p.scale(scale);
          p.fill(colors[n]);
          p.beginShape();
          for (const at of outlines[Math.floor(beat * poses.length) % poses.length])
            p.vertex(at.x, at.y);
          p.endShape(p.CLOSE);
          p.pop();
        });
      };
    });
  });

window.drawWithPixi = async ({ poses, fish, size: [width, height] }) => {
  const app = new PIXI.Application();
  await app.init({ width, height, backgroundAlpha: 0, autoStart: false, preference: "webgl" });
  document.body.append(app.canvas);
  // One atlas, so that all the fish are one batch. It is as sharp as nine fish in ten need.
  const zoom = fish.map((each) => each.scale).sort((a, b) => a - b)[Math.floor(0.9 * fish.length)];
  const points = poses.flatMap((data) => pointsOf(data));
  const [w, h] = ["x", "y"].map(
    (axis) => 2 * Math.ceil(zoom * Math.max(...points.map((at) => Math.abs(at[axis])))) + 4,
  );
  const atlas = Object.assign(document.createElement("canvas"), {
    width: w,
    height: h * poses.length,
  });
  const ctx = atlas.getContext("2d");
  ctx.fillStyle = "white";
  poses.forEach((data, n) => {
    ctx.setTransform(zoom, 0, 0, zoom, w / 2, h * (n + 0.5));
    ctx.fill(new Path2D(data));
  });
  const { source } = PIXI.Texture.from(atlas);
  const textures = poses.map(
    (_, n) => new PIXI.Texture({ source, frame: new PIXI.Rectangle(0, n * h, w, h) }),
  );
  const sprites = fish.map(({ color, scale }) => {
    const [tint, alpha] = [color.slice(0, 7), Number.parseInt(color.slice(7), 16) / 255];
    return app.stage.addChild(new PIXI.Sprite({ anchor: 0.5, tint, alpha, scale: scale / zoom }));
  });
  const { gl } = app.renderer;
  return () => {
    fish.forEach(({ x, y, vx, vy, beat }, n) => {
      sprites[n].position.set(x, y);
      sprites[n].rotation = Math.atan2(vy, vx);
      sprites[n].texture = textures[Math.floor(beat * poses.length) % poses.length];
    });
    app.render();
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  };
};
