"""A loop over 5,000 plain Python objects, with next to nothing drawn."""

import math

import vivant as v


class Mote:
    def __init__(self, x, y, angle):
        self.x, self.y = x, y
        self.vx, self.vy = 40 * math.cos(angle), 40 * math.sin(angle)

    def move(self, dt, box):
        dx, dy = box.width / 2 - self.x, box.height / 2 - self.y
        pull = 900 * dt / (math.hypot(dx, dy) + 50)
        self.vx += pull * dx
        self.vy += pull * dy
        self.x += self.vx * dt
        self.y += self.vy * dt
        if not 0 <= self.x <= box.width:
            self.vx = -self.vx


class Objects(v.Simulation):
    def start(self, box, rng):
        places = (rng.random((5000, 3)) * (*box, math.tau)).tolist()
        return [Mote(*each) for each in places]

    def step(self, motes, tick):
        for mote in motes:
            mote.move(tick.dt, tick.box)
        return motes

    def view(self, motes, f):
        return [v.circle((mote.x, mote.y), 3) for mote in motes[:10]]
