"""Floats and fields: n time steps of a star with four planets."""

import math

MYPY = False
if MYPY:
    from typing import List

DT = 0.01


class Body(object):
    def __init__(self, x, y, z, vx, vy, vz, mass):
        # type: (float, float, float, float, float, float, float) -> None
        self.x = x
        self.y = y
        self.z = z
        self.vx = vx
        self.vy = vy
        self.vz = vz
        self.mass = mass


def advance(bodies, steps):
    # type: (List[Body], int) -> None
    count = len(bodies)
    for _ in range(steps):
        for i in range(count):
            a = bodies[i]
            for j in range(i + 1, count):
                b = bodies[j]
                dx = a.x - b.x
                dy = a.y - b.y
                dz = a.z - b.z
                square = dx * dx + dy * dy + dz * dz
                scale = DT / (square * math.sqrt(square))
                pull = b.mass * scale
                a.vx -= dx * pull
                a.vy -= dy * pull
                a.vz -= dz * pull
                pull = a.mass * scale
                b.vx += dx * pull
                b.vy += dy * pull
                b.vz += dz * pull
        for i in range(count):
            a = bodies[i]
            a.x += DT * a.vx
            a.y += DT * a.vy
            a.z += DT * a.vz


def energy(bodies):
    # type: (List[Body]) -> float
    count = len(bodies)
    total = 0.0
    for i in range(count):
        a = bodies[i]
        total += 0.5 * a.mass * (a.vx * a.vx + a.vy * a.vy + a.vz * a.vz)
        for j in range(i + 1, count):
            b = bodies[j]
            dx = a.x - b.x
            dy = a.y - b.y
            dz = a.z - b.z
            total -= a.mass * b.mass / math.sqrt(dx * dx + dy * dy + dz * dz)
    return total


def main(n):
    # type: (int) -> int
    bodies = [
        Body(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 40.0),
        Body(4.0, 0.0, 0.1, 0.0, 3.1, 0.0, 0.04),
        Body(0.0, 9.0, -0.2, -2.1, 0.0, 0.1, 0.02),
        Body(-17.0, 0.0, 0.3, 0.0, -1.5, -0.1, 0.005),
        Body(0.0, -30.0, 0.5, 1.1, 0.0, 0.05, 0.003),
    ]
    advance(bodies, n)
    return int(energy(bodies) * 1e9)
