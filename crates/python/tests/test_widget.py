"""The widget, alone and in a real browser."""

import io
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright
from viewing import DEADLINE, tool, wait_until

import rastrum

# The part of anywidget's model that the script uses, over HTTP in place of a kernel's socket.
PAGE = """<!doctype html>
<body style="margin: 0; height: 200vh"><div id="cell"></div>
<script type="module">
  import widget from "/widget.js";
  const picture = async () => new DataView(await (await fetch("/picture")).arrayBuffer());
  const state = { _size: SIZE, _picture: await picture() };
  const handlers = {};
  const model = {
    get: (name) => state[name],
    on: (event, handler) => (handlers[event] = handler),
    off: (event) => delete handlers[event],
    async send(message) {
      window.isSettled = false;
      const answer = await (await fetch("/", { method: "POST", body: JSON.stringify(message) })).json();
      state._picture = await picture();
      window.isSettled = answer.wait === null;
      handlers["change:_picture"]();
      handlers["msg:custom"](answer);
    },
  };
  widget.render({ model, el: document.getElementById("cell") });
</script>"""

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def server_of(widget):
    answers = []
    widget.send = answers.append

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            page = PAGE.replace("SIZE", json.dumps(widget._size)).encode()
            files = {
                "/widget.js": (widget._esm.encode(), "text/javascript"),
                "/picture": (widget._picture, "image/jpeg"),
            }
            self.reply(*files.get(self.path, (page, "text/html")))

        def do_POST(self):
            widget._handle_custom_msg(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), [])
            self.reply(json.dumps(answers.pop()).encode(), "application/json")

        def reply(self, content, kind):
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    return ThreadingHTTPServer(("127.0.0.1", 0), Handler)


def distance(file, frame):
    """The mean difference between a picture and a frame, below the overlay and inside the focus ring."""
    seen = np.asarray(Image.open(io.BytesIO(file)).convert("RGB"), float)
    return np.abs(seen - frame.color[..., :3])[len(seen) // 2 : -8, 8:-8].mean()


def test_the_mouse_and_the_keys_work_in_a_browser(still_life):
    chromium = tool("chromium")
    widget = rastrum.show(
        still_life, widget=True, size=(240, 180), azimuth=0, elevation=0, background="#204060"
    )

    with server_of(widget) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET, timeout=DEADLINE * 1000)
        page = browser.new_page(device_scale_factor=2)
        page.set_default_timeout(DEADLINE * 1000)
        errors = []
        page.on("pageerror", errors.append)
        page.goto(f"http://127.0.0.1:{server.server_port}/")

        def settled_view():
            page.wait_for_function("window.isSettled")
            frame = rastrum.render(still_life, **widget.options)
            wait_until(lambda: distance(page.locator("img").screenshot(), frame) < 2)
            eye, target = (np.array(widget.options[name].split(","), float) for name in ("eye", "target"))
            return frame, eye - target

        first, offset = settled_view()
        assert first.color.shape == (360, 480, 4)

        # A quarter of the height is an eighth of a turn.
        page.mouse.move(100, 100)
        page.mouse.down()
        page.mouse.move(145, 145, steps=5)
        page.mouse.up()
        turned, turned_offset = settled_view()
        assert turned_offset / np.linalg.norm(offset) == pytest.approx([-0.5, 0.5**0.5, 0.5], abs=1e-4)
        assert distance(page.locator("img").screenshot(), first) > 10

        page.mouse.wheel(0, -200)
        wait_until(lambda: np.linalg.norm(settled_view()[1]) < 0.99 * np.linalg.norm(offset))
        assert page.evaluate("window.scrollY") == 0

        page.keyboard.type("qw")
        wired, _ = settled_view()
        assert widget.options["wireframe"] == "on" and not np.array_equal(wired.color, turned.color)
        assert errors == []
        browser.close()
        server.shutdown()


def test_a_notebook_gets_a_widget_that_plays_the_file(monkeypatch):
    shell = SimpleNamespace(kernel=object())
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
        assert rastrum._show._is_in_notebook()
        del shell.kernel
        assert not rastrum._show._is_in_notebook()

    scene = rastrum.load("fixtures/gltf/arm.gltf", animation="hop", time=0.2)
    widget = rastrum.show(scene, widget=True, size=64)
    assert "application/vnd.jupyter.widget-view+json" in widget._repr_mimebundle_()[0]
    widget._advance([("key", [ord(".")])])
    assert (widget.options["animation"], widget.options["time"]) == ("2", "0.24")
    assert widget._advance([("key", [ord(" ")])]) is not None


def test_faults_are_exceptions(still_life):
    with pytest.raises(ValueError, match="field of view"):
        rastrum.show(still_life, widget=True, fov=200)
    with pytest.raises(ValueError, match="nothing to draw"):
        rastrum.show(rastrum.Scene(), widget=True)
    with pytest.raises(TypeError, match=r"show\(\)"):
        rastrum.show(still_life, turntable=3)

    widget = rastrum.show(still_life, widget=True, size=32)
    for bad in [("resize", [0, 9, 1]), ("resize", [1e9, 9, 1]), ("move", [float("nan"), 0]), ("jump", [])]:
        with pytest.raises(ValueError, match="no such input"):
            widget._advance([bad])
