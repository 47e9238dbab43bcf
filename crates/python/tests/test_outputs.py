"""Coordinates, attributes, flow, masks and baking."""

import copy
import json
import pickle

import numpy as np
import pytest

import rastrum

SQUARE = np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
FACES = np.array([[0, 1, 2], [0, 2, 3]])
# One unit is ten pixels.
VIEW = {"eye": (0, 0, 5), "target": (0, 0, 0), "orthographic": 8, "size": (100, 80)}


def moved(x, y=0.0, z=0.0):
    transform = np.eye(4)
    transform[:3, 3] = x, y, z
    return transform


def test_outputs_give_back_what_the_mesh_was_given():
    far = SQUARE + np.array([5000, 0, 0])
    uvs = np.array([[0.1, 0.2], [0.9, 0.2], [0.9, 0.7], [0.1, 0.7]])
    features = np.random.default_rng(0).normal(size=(4, 9))
    scene = rastrum.Scene()
    scene.add(rastrum.Mesh(far, FACES, uvs=uvs, attributes=features, normals="angle"), transform=moved(-4999))
    names = ("triangles", "barycentrics", "positions", "object_coordinates", "uvs", "attributes")

    for shown in scene, pickle.loads(pickle.dumps(scene)):
        frame = rastrum.render(shown, outputs=names, **VIEW)
        drawn = frame.triangles > 0
        assert drawn.sum() == 400
        given = {"object_coordinates": far, "positions": SQUARE + np.array([1, 0, 0]), "uvs": uvs}
        for name, values in (given | {"attributes": features}).items():
            corners = values[FACES[frame.triangles[drawn] - 1]]
            expected = np.einsum("pk,pkc->pc", frame.barycentrics[drawn], corners)
            np.testing.assert_allclose(getattr(frame, name)[drawn], expected, rtol=1e-6, atol=1e-5)
            assert frame.view(name)[..., 3].sum() == 400 * 255


def test_one_attribute_keeps_its_axis_in_frames_batches_and_files():
    mesh = rastrum.Mesh(SQUARE, FACES, attributes=np.ones((4, 1)))
    frame = rastrum.render(mesh, outputs="attributes", **VIEW)
    batch = rastrum.render_batch(mesh, transforms=[[np.eye(4)]], outputs="attributes", **VIEW)
    frame.save("attributes.npy")
    assert frame.attributes.shape == (80, 100, 1)
    assert np.array_equal(batch.attributes[0], frame.attributes)
    assert np.array_equal(np.load("attributes.npy"), frame.attributes)


@pytest.mark.parametrize("attributes", [np.ones(4), np.ones((3, 2)), np.ones((4, 0)), np.ones((4, 5000))])
def test_attributes_of_the_wrong_shape_are_named(attributes):
    with pytest.raises(ValueError, match="attributes"):
        rastrum.Mesh(SQUARE, FACES, attributes=attributes)


def test_flow_leads_back_through_edits_of_the_scene():
    mesh = rastrum.Mesh(SQUARE, FACES)
    scene = rastrum.Scene()
    hidden = scene.add(rastrum.Mesh(SQUARE, FACES), transform=moved(-3))
    item = scene.add(mesh)
    first = rastrum.render(scene, **VIEW)

    hidden.visible = False
    item.transform = moved(0.5)
    mesh.update(SQUARE + np.array([0, 0.2, 0]))
    view = VIEW | {"eye": (0.1, 0, 5), "target": (0.1, 0, 0)}
    for previous in first, copy.deepcopy(first):
        frame = rastrum.render(scene, previous=previous, outputs=("flow", "ids"), **view)
        np.testing.assert_allclose(frame.flow[frame.ids > 0], np.tile((-4, 2), (400, 1)), atol=1e-3)
        assert not frame.flow[frame.ids == 0].any()


def test_flow_of_a_batch_and_of_a_series_is_that_of_a_loop(still_life):
    poses = [frame.pose for frame in rastrum.render_series(still_life, turntable=3, size=8, outputs="ids")]
    options = {"axes": "opencv", "size": 48, "outputs": "flow"}
    before = rastrum.render(still_life, pose=poses[0], **options)
    expected = rastrum.render(still_life, pose=poses[1], previous=before, **options).flow
    assert expected.any()
    assert not before.flow.any()

    assert np.array_equal(rastrum.render_series(still_life, cameras=poses, **options)[1].flow, expected)
    batch = rastrum.render_batch(still_life, pose=[poses[2], poses[0]], **options)
    batch = rastrum.render_batch(still_life, pose=[poses[2], poses[1]], previous=batch, out=batch, **options)
    assert np.array_equal(batch.flow, [np.zeros_like(expected), expected])


def test_a_batch_that_is_drawn_into_is_renewed_whole():
    mesh = rastrum.Mesh(SQUARE, FACES)
    batch = rastrum.render_batch(mesh, transforms=[[moved(0)]], outputs=("flow", "objects"), **VIEW)
    for step in 1, 2, 3:
        rastrum.render_batch(mesh, transforms=[[moved(step)]], out=batch, previous=batch, **VIEW)
        np.testing.assert_allclose(batch.flow[batch.ids > 0], np.tile((-10, 0), (400, 1)), atol=1e-3)
        assert batch.objects[0][1].box[0] == 40 + 10 * step


def test_flow_does_not_mistake_one_object_or_point_for_another():
    scene = rastrum.Scene()
    first, _ = (scene.add(rastrum.Mesh(SQUARE, FACES), transform=moved(x), id=5) for x in (-2, 2))
    before = rastrum.render(scene, **VIEW)
    first.visible = False
    frame = rastrum.render(scene, previous=before, outputs="flow", **VIEW)
    assert not frame.flow.any()
    assert (frame.view("flow") == 255).all()

    holes = np.where(np.eye(4)[..., None], np.nan, 0)
    cloud = rastrum.Mesh(SQUARE + holes[0])
    before = rastrum.render(cloud, **VIEW)
    cloud.update(SQUARE + holes[3] + (0.5, 0, 0))
    frame = rastrum.render(cloud, previous=before, outputs=("flow", "triangles"), **VIEW)
    assert np.isnan(frame.flow[frame.triangles == 1][:, 0]).tolist() == [True] * 9
    np.testing.assert_allclose(frame.flow[frame.triangles > 1], np.tile((-5, 0), (18, 1)), atol=1e-3)


def test_a_wrong_previous_is_named(still_life):
    frame = rastrum.render(still_life, size=8)
    for previous, size in (frame.color, 8), (pickle.loads(pickle.dumps(frame)), 8), (frame, 9):
        with pytest.raises((TypeError, ValueError), match="previous"):
            rastrum.render(still_life, previous=previous, outputs="flow", size=size)


def test_objects_have_full_masks_boxes_and_shares():
    scene = rastrum.Scene()
    places = [moved(1), moved(2.5, 0, 1), moved(2.5, 0, -1), moved(50)]
    half, front, hidden, _ = (scene.add(rastrum.Mesh(SQUARE, FACES), transform=place).id for place in places)
    frame = rastrum.render(scene, outputs="objects", **VIEW)

    assert list(frame.objects) == [half, front, hidden]
    assert [seen.visible_share for seen in frame.objects.values()] == [0.75, 1, 0]
    assert (frame.objects[half].box, frame.objects[half].visible_box) == ((50, 30, 20, 20), (50, 30, 15, 20))
    assert frame.objects[hidden].visible_box is None
    expected = np.zeros((80, 100), bool)
    expected[30:50, 50:70] = True
    assert np.array_equal(frame.objects[half].mask, expected)

    assert pickle.loads(pickle.dumps(frame)).objects == frame.objects
    assert rastrum.render_batch(scene, transforms=[places], outputs="objects", **VIEW).objects == [
        frame.objects
    ]


def test_the_command_line_writes_the_same_objects(still_life, command_line):
    command_line("render fixtures/gltf/still-life.glb --size 150x90 --objects objects.json")
    frame = rastrum.render(still_life, size=(150, 90), outputs="objects")
    with open("objects.json") as file:
        written = json.load(file)

    assert [entry["id"] for entry in written] == list(frame.objects) != []
    for entry, seen in zip(written, frame.objects.values(), strict=True):
        counts = entry["segmentation"]["counts"]
        mask = np.repeat(np.arange(len(counts)) % 2, counts).reshape(entry["segmentation"]["size"], order="F")
        assert np.array_equal(mask, seen.mask)
        assert (tuple(entry["bbox"]), entry["visible_share"]) == (seen.box, seen.visible_share)


def test_vertex_colours_bake_into_a_texture_that_looks_the_same():
    uvs = SQUARE[:, :2] * 0.4 + 0.5
    # Near black, sRGB would magnify the filter's rounding of the kink along the diagonal.
    painted = rastrum.Mesh(SQUARE, FACES, uvs=uvs, colors=0.3 + 0.7 * np.eye(4, 3))
    plain = {"shading": "unlit", "tonemap": "none"}
    texture = rastrum.render(painted, uv_space=True, size=256, **plain).color[..., :3]

    textured = rastrum.Mesh(SQUARE, FACES, uvs=uvs, texture=texture, material=rastrum.Material(1))
    ours, theirs = (
        rastrum.render(mesh, filter="bilinear", **plain, **VIEW).color for mesh in (textured, painted)
    )
    assert np.abs(ours.astype(int) - theirs).max() <= 3
