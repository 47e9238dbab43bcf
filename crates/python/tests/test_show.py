"""`show` in a real window, and `rastrum view` in terminals that the tests play."""

import base64
import io
import os
import re
import select
import signal
import struct
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from conftest import ROOT
from PIL import Image
from viewing import DEADLINE, tool, wait_until

import rastrum
from rastrum._show import render_call

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they need X11 and pseudo-terminals")
fcntl = pytest.importorskip("fcntl")
termios = pytest.importorskip("termios")


@pytest.fixture
def xdotool(monkeypatch):
    """Starts an X server of the test's own."""
    program = tool("xdotool")
    command = [tool("Xvfb"), "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield lambda words: subprocess.run(
            [program, *words.split()], capture_output=True, text=True
        ).stdout.strip()
        server.terminate()


def test_windows_open_one_after_the_other_and_ctrl_c_closes_one(xdotool):
    program = """
        import rastrum, signal
        # A shell's background job starts with Ctrl-C ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        scene = rastrum.load("fixtures/gltf/still-life.glb")
        print(rastrum.show(scene, size=(160, 120), exposure=2), flush=True)
        input()
        try:
            rastrum.show(rastrum.Scene([scene]), size=64)
        except KeyboardInterrupt:
            print("interrupted")
    """

    def window():
        return xdotool("search --onlyvisible --name Rastrum$")

    command = [sys.executable, "-c", textwrap.dedent(program)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as python:
        try:
            xdotool(f"windowfocus --sync {wait_until(window)}")
            drag_and_save = "mousemove 80 60 mousedown 1 mousemove 99 64 mouseup 1 key s"
            wait_until(lambda: xdotool(drag_and_save) or Path("scene.view.png").exists())
            xdotool("key q")

            lines = list(iter(python.stdout.readline, "None\n"))
            assert lines[0] == "wrote scene.view.png\n" and "exposure=2" in lines[1]
            scene = rastrum.load("fixtures/gltf/still-life.glb")
            eval(lines[1], {"rastrum": rastrum, "scene": scene}).save("again.png")
            assert Path("again.png").read_bytes() == Path("scene.view.png").read_bytes()

            wait_until(lambda: not window())
            print(file=python.stdin, flush=True)
            wait_until(window)
            python.send_signal(signal.SIGINT)
            assert python.communicate(timeout=DEADLINE)[0] == "interrupted\n" and python.returncode == 0
        finally:
            python.kill()


def test_the_printed_call_keeps_long_values_whole():
    options = {"joints": {f"joint\x1b{number}": number for number in range(7)}, "environment": "a/" * 200}
    call = render_call(options)
    assert call.isprintable() and eval(call.replace("rastrum.render(scene,", "dict(")) == options


def test_without_a_display_the_error_says_so(in_new_process, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    program = """
        import rastrum, sys
        for _ in range(2):
            try:
                rastrum.show("fixtures/gltf/quad.gltf")
            except OSError as error:
                print(error, "anywidget" in sys.modules)
    """
    assert in_new_process(program) == "there is no display: DISPLAY is not set False\n" * 2


def in_terminal(answers, flags="", script=None, **variables):
    """What `view` writes to a terminal that gives these answers. A shell's `script` runs it as "$@"."""
    ours, theirs = os.openpty()
    # 13 rows and 40 columns, of 10 by 20 pixels each.
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 13, 40, 400, 260))
    mode = termios.tcgetattr(theirs)
    command = [ROOT / "target/debug/rastrum", "view", "fixtures/gltf/quad.gltf", "--background", "#ff8000"]
    command += flags.split()
    if script:
        command = ["setsid", "--wait", "--ctty", "sh", "-c", script, "sh", *command]
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, env=variables, start_new_session=True
    ) as viewer:
        written = b""
        answered = 0
        while (is_running := viewer.poll() is None) | bool(ready := select.select([ours], [], [], 0.05)[0]):
            written += os.read(ours, 1 << 16) if ready else b""
            for question in re.compile(b"|".join(map(re.escape, answers))).finditer(written, answered):
                os.write(ours, answers[question[0]] if is_running else b"")
                answered = question.end()
    assert viewer.returncode == 0 and termios.tcgetattr(theirs) == mode
    os.close(ours)
    os.close(theirs)
    return written


def decoded(text):
    return Image.open(io.BytesIO(base64.b64decode(text)))


ATTRIBUTES = b"\x1b[c"


def test_kitty_gets_a_png_in_chunks():
    kitty = {b"a=q,t=d": b"\x1b_Gi=31;OK\x1b\\", ATTRIBUTES: b"\x1b[?62;c"}
    written = in_terminal(kitty, "--size 300x200").partition(b"\x1b_Ga=T,f=100,")[2]
    more, chunks = zip(*re.findall(rb"m=([01]);([^\x1b]*)", written), strict=True)
    assert re.fullmatch(b"1+0", b"".join(more)) and max(map(len, chunks)) == 4096

    picture = decoded(b"".join(chunks))
    assert picture.size == (300, 200) and picture.getpixel((0, 0)) == (255, 128, 0, 255)


def test_iterm2_gets_a_png_that_fits_its_window():
    def picture(flags):
        written = in_terminal({ATTRIBUTES: b"\x1b[?62;4c"}, flags, LC_TERMINAL="iTerm2")
        return decoded(re.search(rb"\x1b\]1337;File=[^:]*:([^\x07]*)", written)[1])

    # Three of the rows are left for the prompt.
    assert picture("").size == (400, 200)
    assert picture("--size 300").size == (200, 200)


def test_others_get_sixels_or_half_blocks():
    assert re.search(rb'\x1bP[\d;]*q"1;1;400;200#', in_terminal({ATTRIBUTES: b"\x1b[?62;4;22c"}))
    assert in_terminal({ATTRIBUTES: b"\x1b[?62;22;42c"}).count("▄".encode()) == 40 * 10


def test_a_terminal_that_never_answers_gets_half_blocks():
    assert "▄".encode() in in_terminal({ATTRIBUTES: b""})


@pytest.mark.parametrize("script", [f'timeout {DEADLINE} "$@"; exit', '"$@" > /dev/tty'])
def test_a_terminal_is_asked_nothing_from_the_background_or_if_it_cannot_be_read(script):
    written = in_terminal({ATTRIBUTES: b"\x1b[?62;4c"}, script=script)
    assert ATTRIBUTES not in written and "▄".encode() in written
