"""Draws every model in a folder on the CPU and on the GPU, and lists where the two disagree.

They must show the same triangle in over 99.5% of the drawn pixels, at depths within 1e-4 of each other, and in
colours above 36 dB. Flags that this script does not know go to `rastrum render`. Exits 1 if a model falls short.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

SUFFIXES = {".gltf", ".glb", ".obj", ".stl", ".ply", ".3mf", ".fbx", ".dae", ".off", ".urdf"}
LAYERS = ("ids", "triangles", "depth")


def draw(command: list[str], stem: Path, device: str) -> dict[str, np.ndarray] | str:
    """The layers, or the message."""
    files = {layer: f"{stem}.{device}.{layer}.npy" for layer in LAYERS}
    picture = f"{stem}.{device}.png"
    flags = [f"--{layer}={file}" for layer, file in files.items()]
    done = subprocess.run(
        [*command, f"--device={device}", f"--output={picture}", *flags], capture_output=True, text=True
    )
    if done.returncode:
        return done.stderr.strip()
    return {layer: np.load(file) for layer, file in files.items()} | {
        "color": np.asarray(Image.open(picture).convert("RGBA"), float)
    }


def agreement(cpu: dict[str, np.ndarray], gpu: dict[str, np.ndarray]) -> tuple[float, float, float]:
    """The share of pixels with the same triangle, the largest relative error of depth there, and the PSNR."""
    drawn = (cpu["triangles"] != 0) | (gpu["triangles"] != 0)
    same = drawn & (cpu["ids"] == gpu["ids"]) & (cpu["triangles"] == gpu["triangles"])
    errors = np.abs(gpu["depth"][same] / cpu["depth"][same] - 1)
    psnr = 10 * np.log10(255**2 / max(np.mean((cpu["color"] - gpu["color"]) ** 2), 1e-5))
    return same.sum() / drawn.sum() if drawn.any() else 1, errors.max(initial=0), psnr


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("models", type=Path, help="a folder of models")
    parser.add_argument("--rastrum", required=True, help="path of the binary")
    parser.add_argument("--every", type=int, default=1, help="take only one of so many models")
    parser.add_argument("--size", default="256")
    options, flags = parser.parse_known_args()
    out = Path(tempfile.mkdtemp(prefix="rastrum-devices-"))
    models = sorted(path for path in options.models.rglob("*") if path.suffix.lower() in SUFFIXES)[:: options.every]

    print(f"pictures in {out}\n{'same':>8}{'depth':>9}{'PSNR':>7}")
    compared = short = 0
    for number, model in enumerate(models):
        command = [options.rastrum, "render", str(model), f"--size={options.size}", *flags]
        stem = out / f"{number}-{model.stem}"
        cpu = draw(command, stem, "cpu")
        if isinstance(cpu, str):
            continue
        compared += 1
        gpu = draw(command, stem, "gpu")
        if isinstance(gpu, str):
            short += 1
            print(gpu, flush=True)
            continue
        same, depth, psnr = agreement(cpu, gpu)
        holds = same > 0.995 and depth <= 1e-4 and psnr > 36
        short += not holds
        print(f"{same:8.2%}{depth:9.1e}{psnr:7.1f}  {stem.name}{'' if holds else '  SHORT'}", flush=True)
    print(f"{compared - short} of {compared} agree; the CPU refused {len(models) - compared} more")
    return int(short > 0 or compared == 0)


if __name__ == "__main__":
    sys.exit(main())
