import multiprocessing
import os
import warnings

import numpy as np
import pytest

import rastrum

pytestmark = pytest.mark.filterwarnings("ignore:.*is no graphics card")


@pytest.fixture(autouse=True)
def needs_an_adapter(still_life):
    try:
        rastrum.render(still_life, size=1, outputs="depth", device="gpu")
    except ValueError as error:
        if "no GPU was found" not in str(error) or "CI" in os.environ:
            raise
        pytest.skip(str(error))


def test_a_batch_on_the_gpu_is_like_one_on_the_cpu(still_life):
    transforms = np.tile(np.array([item.transform for item in still_life.objects]), (4, 1, 1, 1))
    transforms[:, 0, 0, 3] += np.linspace(-0.5, 0.5, 4)
    view = {"size": 96, "transforms": transforms, "outputs": ("color", "ids")}
    cpu, gpu = (rastrum.render_batch(still_life, device=device, **view) for device in ("cpu", "gpu"))

    assert (gpu.ids[0] != gpu.ids[3]).any()
    assert np.mean((cpu.ids == gpu.ids)[cpu.ids != 0]) > 0.995
    assert np.mean((cpu.color.astype(float) - gpu.color) ** 2) < 255**2 / 10**3.6


@pytest.mark.skipif("lvp_icd" not in os.environ.get("VK_DRIVER_FILES", ""), reason="it may be a real card")
def test_a_software_driver_gets_a_warning_at_the_callers_line(still_life):
    for call in rastrum.render, rastrum.render_series, rastrum.render_batch:
        moves = {"pose": np.eye(4)[None], "axes": "opengl"} if call is rastrum.render_batch else {}
        with pytest.warns(RuntimeWarning, match="is no graphics card") as caught:
            call(still_life, size=1, outputs="depth", device="gpu", **moves)
        assert [warning.filename for warning in caught] == [__file__]

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        rastrum.render(still_life, size=1, device="cpu")


def draw_on_the_gpu():
    rastrum.render("fixtures/gltf/quad.gltf", size=8, device="gpu")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_forked_child_is_told_to_spawn():
    with multiprocessing.get_context("fork").Pool(1) as pool, pytest.raises(ValueError, match="spawn"):
        pool.apply_async(draw_on_the_gpu).get(timeout=300)
