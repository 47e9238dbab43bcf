"""Times new vertices for a mesh against a new mesh, on one thread.

    python crates/python/benches/updates.py

A mesh is prepared when it is first drawn, so each side also draws a tiny frame, whose own time is taken off.
It needs a release wheel and trimesh, and exits with 1 if an update costs half as much or more.
"""

import sys
import timeit

import numpy as np
import trimesh

import rastrum

VIEW = {"size": 8, "eye": (0, 0, 5), "target": (0, 0, 0), "near": 1, "far": 10, "outputs": "depth"}
MOST_SHARE = 0.5


def best_ms(work):
    return min(timeit.repeat(work, number=1, repeat=30)) * 1e3


def share(name, vertices, faces, normals):
    mesh = rastrum.Mesh(vertices, faces, normals=normals)
    given = {"normals": normals} if isinstance(normals, np.ndarray) else {}

    def update():
        mesh.update(vertices, **given)
        rastrum.render(mesh, **VIEW)

    frame = best_ms(lambda: rastrum.render(mesh, **VIEW))
    updated = best_ms(update) - frame
    new = best_ms(lambda: rastrum.render(rastrum.Mesh(vertices, faces, normals=normals), **VIEW)) - frame
    print(f"{len(faces):7} faces, {name}: {updated:.2f} ms against {new:.2f} ms, {updated / new:.2f}")
    return updated / new


def main():
    rastrum.set_threads(1)
    shares = []
    for level in (5, 7):
        ball = trimesh.creation.icosphere(level)
        vertices = np.array(ball.vertices)
        orders = {"as made": np.array(ball.faces), "shuffled": np.random.default_rng(0).permutation(ball.faces)}
        for order, faces in orders.items():
            for kind, normals in {"flat": None, "given normals": vertices, "smoothed": "angle"}.items():
                shares.append(share(f"{order}, {kind}", vertices, faces, normals))
    sys.exit(int(max(shares) >= MOST_SHARE))


if __name__ == "__main__":
    main()
