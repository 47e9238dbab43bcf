"""Datasets on a real Ray instance with two workers, which speaks to nothing beyond loopback."""

import os
import signal
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import rastrum

FIXTURES = Path(__file__).resolve().parents[3] / "fixtures"
MODELS = [
    str(FIXTURES / name)
    for name in (
        "gltf/still-life.glb",
        "gltf/arm.gltf",
        "obj/quad.obj",
        "stl/two-solids.stl",
        "ply/strips.ply",
    )
]
OPTIONS = {"size": (48, 32), "views": 3, "outputs": ("color", "depth")}


@pytest.fixture(scope="module")
def ray():
    assert "ray" not in sys.modules, "Ray reads these settings when it is imported"
    # The path is short because Ray's sockets lie below it.
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        # Without this file Ray asks the clouds' metadata servers where it is, even with statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
        patch.setenv("HOME", home)
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        # On every system this binds to loopback. Otherwise Ray looks for its route to a public address.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        # Workers start in this folder, where the manual's example looks for its models.
        Path(home, "fixtures").symlink_to(FIXTURES)
        patch.chdir(home)
        import ray

        ray.init(
            address="local",
            num_cpus=2,
            num_gpus=0,
            resources={"TPU": 0},
            object_store_memory=200 << 20,
            _memory=400 << 20,
            include_dashboard=False,
            _temp_dir=home,
        )
        try:
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
            yield ray
        finally:
            ray.shutdown()


def assert_same_as_local(rows, models):
    assert sorted((row["path"], row["view"]) for row in rows) == sorted(
        (model, view) for model in models for view in range(OPTIONS["views"])
    )
    for row in rows:
        frame = rastrum.render_series(row["path"], **OPTIONS)[row["view"]]
        for name in ("color", "depth", "pose", "intrinsics"):
            assert_array_equal(row[name], getattr(frame, name), strict=True)


def test_every_good_model_comes_out_once_despite_a_bad_file_and_a_killed_worker(ray, tmp_path):
    from rastrum.ray import render_dataset

    bad, killed = tmp_path / "bad.glb", tmp_path / "killed"
    bad.write_bytes(Path(MODELS[0]).read_bytes()[:200])

    def die_once(row):
        if (row["path"], row["view"]) == (MODELS[2], 1) and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return row

    dataset = (
        render_dataset([*MODELS[:2], bad, *MODELS[2:]], **OPTIONS).map(die_once, num_cpus=1).materialize()
    )
    # Ray fused the two steps, so the worker that died was the one that drew the model.
    assert killed.exists() and "->Map(die_once)" in dataset.stats()

    rows = dataset.take_all()
    assert_same_as_local([row for row in rows if not row["error"]], MODELS)
    (failure,) = [row for row in rows if row["error"]]
    assert (failure["path"], failure["view"]) == (str(bad), -1) and "bad.glb" in failure["error"]
    batch = dataset.take_batch(len(rows))
    assert (batch["color"].shape, batch["color"].dtype) == ((len(rows), 32, 48, 4), np.uint8)


def test_models_may_come_as_bytes(ray):
    from rastrum.ray import render_dataset

    models = [MODELS[0], MODELS[3]]
    files = ray.data.read_binary_files(models, include_paths=True)
    assert_same_as_local(render_dataset(files, **OPTIONS).take_all(), models)


def test_a_model_that_comes_as_bytes_finds_other_files_only_under_the_asset_root(ray):
    from rastrum.ray import render_dataset

    models = [str(FIXTURES / "gltf/still-life.gltf"), MODELS[2]]
    files = ray.data.read_binary_files(models, include_paths=True)
    rows = {row["path"]: row for row in render_dataset(files, size=8).take_all()}
    assert ".bin" in rows[models[0]]["error"]
    assert not rows[models[1]]["error"] and ".mtl" in rows[models[1]]["warnings"]

    files = ray.data.read_binary_files(models[:1], include_paths=True)
    assert_same_as_local(
        render_dataset(files, asset_root=FIXTURES / "gltf", **OPTIONS).take_all(), models[:1]
    )


def test_a_model_too_large_for_a_cores_share_of_memory_is_a_failures_row(ray, tmp_path):
    from rastrum.ray import render_dataset

    # The node has 200 MiB for each core. The file is sparse, and is refused before it is read.
    large = tmp_path / "large.stl"
    with large.open("wb") as file:
        file.truncate(300 << 20)
    rows = render_dataset([large, MODELS[0]], **OPTIONS).take_all()
    assert_same_as_local([row for row in rows if not row["error"]], MODELS[:1])
    (failure,) = [row for row in rows if row["error"]]
    assert failure["path"] == str(large) and "200 MiB" in failure["error"]


def test_wrong_options_are_refused_before_any_task(ray):
    from rastrum.ray import render_dataset

    with pytest.raises(ValueError, match="views must be from 1"):
        render_dataset(MODELS, views=0)
    with pytest.raises(TypeError, match="not one path"):
        render_dataset(MODELS[0])


def test_the_manuals_example_runs(ray, examples, monkeypatch):
    monkeypatch.chdir(Path.home())
    (example,) = [example for example in examples if "rastrum.ray" in example]
    exec(example, {})
    assert ray.data.read_parquet("views").count() == 9
