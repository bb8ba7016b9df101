"""The peer for video: rotated sprites in pygame-ce, piped to ffmpeg.

It is given its backdrop and its sprites ready made, and its fish do not steer.
"""

import subprocess
import sys

import numpy as np
import pygame

FRAMES, FPS, FISH = 150, 30, int(sys.argv[1])


def main() -> None:
    backdrop = pygame.image.load("water.png")
    size = backdrop.get_size()
    pygame.display.set_mode((1, 1))
    backdrop = backdrop.convert()
    screen = backdrop.copy()
    strips = [pygame.image.load(f"fish{kind}.png").convert_alpha() for kind in range(4)]
    sprites = [
        [strip.subsurface(x, 0, 2 * h, h) for x in range(0, strip.get_width(), 2 * h)]
        for strip in strips
        for h in [strip.get_height()]
    ]
    rng = np.random.default_rng(0)
    at, heading = rng.random((FISH, 2)) * size, rng.normal(0, 0.5, FISH)
    words = (
        f"ffmpeg -v error -y -f rawvideo -pix_fmt bgr0 -s {size[0]}x{size[1]} -r {FPS} -i - "
        "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -c:v libx264 -preset veryfast -crf 18 "
        "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -movflags +faststart peer.mp4"
    )
    with subprocess.Popen(words.split(), stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin
        for frame in range(FRAMES):
            heading += rng.normal(0, 0.02, FISH)
            at = (at + 4 * np.column_stack([np.cos(heading), np.sin(heading)])) % size
            screen.blit(backdrop, (0, 0))
            for index, (place, turn) in enumerate(zip(at.tolist(), heading.tolist(), strict=True)):
                poses = sprites[index % len(sprites)]
                # `rotate` is quicker, but has no antialiasing.
                image = pygame.transform.rotozoom(
                    poses[(frame + index) % len(poses)], -57.3 * turn, 1
                )
                screen.blit(image, image.get_rect(center=place))
            ffmpeg.stdin.write(screen.get_buffer())


if __name__ == "__main__":
    main()
