// The peer: a shoal as one would write it by hand, with a grid of neighbours and a fill per fish.
// `drawer` gives the function that draws it. Those of libraries are in pages/drawers.js.
window.swim = async (shoal, drawer = drawOnCanvas) => {
  const { fish, size, reach } = shoal;
  const [width, height] = size;
  document.body.style.margin = 0;
  const columns = Math.ceil(width / reach);
  const cellOf = ({ x, y }) => Math.floor(y / reach) * columns + Math.floor(x / reach);

  function step(dt) {
    const cells = Map.groupBy(fish, cellOf);
    for (const each of fish) {
      let [ax, ay, seen] = [0, 0, 0];
      for (const row of [0, -columns, columns]) {
        for (const column of [0, -1, 1]) {
          for (const other of cells.get(cellOf(each) + row + column) ?? []) {
            if (other === each || seen++ > 12) continue;
            const dx = other.x - each.x;
            const dy = other.y - each.y;
            const pull = 0.05 - 400 / (dx * dx + dy * dy + 1);
            ax += pull * dx + 0.1 * (other.vx - each.vx);
            ay += pull * dy + 0.1 * (other.vy - each.vy);
          }
        }
      }
      const [vx, vy] = [each.vx + ax * dt, each.vy + ay * dt];
      const k = (40 * each.scale) / Math.sqrt(vx * vx + vy * vy);
      each.vx = k * vx;
      each.vy = k * vy;
      each.x = (each.x + each.vx * dt + width) % width;
      each.y = (each.y + each.vy * dt + height) % height;
      each.beat += 1.5 * dt;
    }
  }

  const draw = await drawer(shoal);
  window.frame = () => {
    step(1 / 60);
    return draw();
  };
};

function drawOnCanvas({ poses, fish, size: [width, height] }) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  document.body.append(canvas);
  const ctx = canvas.getContext("2d");
  const paths = poses.map((data) => new Path2D(data));
  return () => {
    ctx.resetTransform();
    ctx.clearRect(0, 0, width, height);
    for (const { x, y, vx, vy, scale, beat, color } of fish) {
      const k = scale / Math.sqrt(vx * vx + vy * vy);
      ctx.setTransform(k * vx, k * vy, -k * vy, k * vx, x, y);
      ctx.fillStyle = color;
      ctx.fill(paths[Math.floor(beat * paths.length) % paths.length]);
    }
  };
}
