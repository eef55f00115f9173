"""The real window under Xvfb, at 1280x720."""

import signal
import time

import numpy as np
import pytest
from conftest import BUILD, level_db, wait_until
from PIL import Image

SKY = (slice(60, 720), slice(360, 1280))


def shows_only_sky(desk):
    """The glow of the horizon is where the panel would be."""
    return desk.picture()[600:620, 0:100, 0].mean() > 100


def test_it_obeys_clicks_and_keys_and_saves_a_preset(desk):
    program = desk.play("--set=morph.time=0", "--save-take=take.jsonl")
    assert "still trying" in desk.log()
    desk.click(65, 95)
    wait_until(lambda: desk.status()["scene"] == "flock")
    desk.xdo("key", "Left")
    wait_until(lambda: desk.status()["scene"] == "rivers")
    desk.click(50, 322)
    assert desk.values("master.level")[-1] < -30
    desk.click(100, 614)
    desk.xdo("type", "--delay", 120, "mine 100%s")
    desk.xdo("key", "Return")
    wait_until(lambda: "mine 100%s" in desk.flocksong("presets").stdout)
    desk.xdo("key", "r")
    wait_until(lambda: desk.status()["recording"])
    desk.xdo("key", "ctrl+q")
    assert program.wait(30) == 0
    (recording,) = desk.folder.glob("flocksong-*.wav")
    assert level_db(desk.sound(recording)) > -90


def test_a_typed_value_replaces_the_old_one(desk):
    desk.play("--save-take=take.jsonl")
    desk.click(100, 351, button=3)
    desk.xdo("type", "--delay", 120, "0.25")
    desk.xdo("key", "Return")
    assert wait_until(lambda: desk.values("macro.1")) == [0.25]


def test_learn_binds_a_knob_which_returns_at_the_next_start(desk):
    desk.jackd()
    program = desk.play()
    knob = desk.controller("Box")
    desk.click(100, 351, button=3)
    desk.click(140, 390)
    knob.send("B0 4A 10")
    wait_until((desk.folder / "config/flocksong/bindings.toml").exists)
    desk.stop(program)
    (desk.folder / "status.json").unlink()
    desk.play("--headless", "--save-take=take.jsonl")
    wait_until(lambda: "MIDI in: Box" in desk.log())
    knob.send("B0 4A 00", "B0 4A 7F")
    wait_until(lambda: 1 in desk.values("macro.1"))


def test_the_pointer_is_the_hawk_and_a_frozen_display_leaves_no_gap(desk):
    desk.jackd()
    desk.play("--save-take=take.jsonl")
    desk.xdo("mousemove", 820, 310, "mousedown", 1)
    wait_until(lambda: "hawk" in desk.lines("take.jsonl")[-1])
    assert np.allclose(desk.lines("take.jsonl")[-1]["hawk"], [960, 540], atol=5)
    desk.xdo("mouseup", 1)
    display = desk.processes[0]
    display.send_signal(19)
    try:
        heard = desk.capture(2)
    finally:
        display.send_signal(18)
    assert min(level_db(heard[at:at + 256]) for at in range(0, len(heard) - 256, 256)) > -50


def test_birds_move_and_reduced_motion_holds_the_sky_still(desk):
    desk.play("--audio-api=none", "--set=view.labels=false")
    desk.wait_for_window()

    def change():
        before = desk.picture()
        time.sleep(0.5)
        return np.abs(desk.picture() - before)[SKY]

    moving = change()
    assert moving.max() > 100 and not moving[-35:].any()
    desk.xdo("mousemove", 800, 30, "key", "m")
    assert not change().any()


def test_a_projector_window_opens_and_a_kiosk_hides_the_panel(desk):
    program = desk.play("--audio-api=none", "--projector")
    assert desk.run("xdotool", "search", "--name", "Flocksong sky").stdout
    desk.stop(program)
    (desk.folder / "status.json").unlink()
    (desk.folder / "show.toml").write_text('kind = "show"\nkiosk = true\n[[scene]]\ncaption = "%s ## Évening"')
    program = desk.play("show.toml", "--audio-api=none")
    wait_until(lambda: shows_only_sky(desk))
    desk.xdo("mousemove", 800, 30, "key", "Tab")
    assert shows_only_sky(desk)
    desk.stop(program)


def test_a_kiosk_waits_for_the_desktop_and_gets_its_window_back(desk):
    """As a service that started first, it has no DISPLAY of its own."""
    (desk.folder / "show.toml").write_text('kind = "show"\nkiosk = true\n[[scene]]')
    desk.bus()
    service = {**desk.env, "NOTIFY_SOCKET": str(desk.folder / "notify")}
    del service["DISPLAY"]
    program = desk.play("show.toml", "--audio-api=none", "--record=live.wav", "--save-take=take.jsonl", env=service)
    wait_until(lambda: "waiting for a display" in desk.log())
    display = desk.processes[0]
    for returns in (1, 2):
        systemd = desk.start(BUILD / "fake_systemd", f"DISPLAY={desk.env['DISPLAY']}")
        wait_until(lambda: shows_only_sky(desk))
        desk.xdo("mousemove", 800, 30, "key", "s")
        wait_until(lambda: sum(line.get("do") == "scatter" for line in desk.lines("take.jsonl")) == returns)
        if returns == 1:
            desk.kill(display, systemd)
            time.sleep(2)
            desk.display()
    desk.xdo("key", "ctrl+q")
    assert program.wait(30) == 0
    live = desk.sound("live.wav")
    assert min(level_db(live[at:at + 2400]) for at in range(96000, len(live) - 96000, 2400)) > -50


def test_a_take_with_no_birds_draws_its_flocks(desk):
    flock = '{"id":1,"count":24,"polarization":1,"centroid":[960,540],"diameter":400,"elongation":0.5}'
    steps = [f'{{"t":{second},"flocks":[{flock}]}}' for second in range(60)]
    (desk.folder / "bare.jsonl").write_text("\n".join(['{"format":"flocksong-take","version":1}', *steps]))
    desk.play("bare.jsonl", "--audio-api=none")
    wait_until(lambda: desk.picture()[310, 880].sum() > desk.picture()[310, 960].sum() + 60)


@pytest.mark.parametrize("fault, code", [(signal.SIGSTOP, 0), (signal.SIGKILL, 1)])
def test_it_ends_in_good_order_when_the_display_freezes_or_dies(desk, fault, code):
    program = desk.play("--audio-api=none", "--record=live.wav", "--save-take=take.jsonl")
    desk.processes[0].send_signal(fault)
    time.sleep(1)
    program.terminate()
    assert program.wait(30) == code
    assert np.abs(desk.sound("live.wav")[-100:]).max() < 1e-4 and desk.lines("take.jsonl")[-1]["do"] == "end"


def test_bindings_outlive_a_run_with_no_midi_and_a_failed_save_is_told_of(desk):
    file = desk.folder / "config/flocksong/bindings.toml"
    file.parent.mkdir(parents=True)
    old = 'kind = "controller"\nbind = [{ control = "cc 1", to = "macro.1" }, { control = "cc 2", to = "macro.2" }]'
    file.write_text(old)
    desk.play("--audio-api=none", "--midi-api=none")
    file.write_text("half an edit [")
    desk.click(248, 288)
    desk.click(323, 464)
    desk.click(170, 430)
    wait_until(lambda: "your MIDI bindings are not saved" in desk.log())
    file.write_text(old)
    wait_until(lambda: "macro.1" not in file.read_text())
    assert "macro.2" in file.read_text()


def still_picture(desk, *arguments):
    (desk.folder / "status.json").unlink(missing_ok=True)
    program = desk.play(*arguments, "--audio-api=none", "--set=view.reduced_motion=true")
    desk.wait_for_window()
    desk.xdo("mousemove", 800, 30, "key", "Tab")
    time.sleep(1)
    picture = desk.picture()[60:]
    desk.kill(program)
    return picture


def test_starlings_leave_sky_between_them_on_a_white_or_a_black_wall(desk):
    dark = 1 - still_picture(desk, "murmuration", "--set=view.scene=white", "--set=swarm.count=20000").mean(2) / 255
    patches = dark.reshape(66, 10, 128, 10).mean((1, 3))
    flock = patches[patches > 0.02]
    assert np.median(dark) == 0 and len(flock) > 50
    assert np.median(flock) < 0.6 and np.percentile(flock, 90) > 2 * np.percentile(flock, 10)
    light = still_picture(desk, "murmuration", "--set=view.scene=black")
    assert np.median(light) == 0 and light.max() > 150


def test_the_marsh_mirrors_the_flock_and_the_light_runs_from_afternoon_to_night(desk):
    day, night = (still_picture(desk, "murmuration", f"--set=view.nightfall={light}").mean(2) for light in (-1, 2))
    assert np.median(day[:200]) > 150 and np.median(night[:200]) < 40
    # Sky and water are smooth from side to side, and birds are not.
    rough = np.abs(np.diff(day, axis=1)) > 12
    sky, water = (np.median(np.nonzero(part)[1]) for part in (rough[:230], rough[450:]))
    assert rough[450:].sum() > 300 and abs(sky - water) < 30


def test_a_picture_of_ones_own_fills_the_window_the_right_way_up(desk):
    picture = Image.new("RGB", (400, 400), "blue")
    picture.paste("red", (0, 0, 400, 200))
    picture.save(desk.folder / "été 1.png")
    (desk.folder / "mine.toml").write_text('[view]\nscene = "picture"\npicture = "été 1.png"')
    seen = still_picture(desk, "mine.toml")
    assert [list(np.median(part, (0, 1))) for part in (seen[:250], seen[350:])] == [[255, 0, 0], [0, 0, 255]]
    assert "not a JPEG or PNG" in desk.flocksong("--set=view.picture=mine.toml", check=False).stderr


@pytest.mark.parametrize("labelled", ["false", "true"])
def test_the_projector_shows_only_the_sky_unless_asked(desk, labelled):
    """With no birds, the legend is all that can be seen on black."""
    desk.play("--audio-api=none", "--projector", "--set=view.scene=black", "--set=swarm.count=0",
              "--set=view.colour=fear", f"--set=view.projector_labels={labelled}")
    time.sleep(1)
    assert not desk.picture()[100:].any() and desk.picture().any() == (labelled == "true")


def test_a_slider_follows_a_drag_and_its_tooltip_leaves_with_the_pointer(desk):
    desk.play("--audio-api=none", "--set=view.reduced_motion=true", "--save-take=take.jsonl")
    desk.wait_for_window()
    desk.xdo("mousemove", 800, 30)
    before = desk.picture()[SKY]
    for words in (("mousemove", 50, 322), ("mousedown", 1), ("mousemove", 320, 322), ("mouseup", 1)):
        desk.xdo(*words)
    assert desk.values("master.level")[0] < -30 and desk.values("master.level")[-1] > -5
    assert (desk.picture()[SKY] != before).any()
    desk.xdo("mousemove", 800, 30)
    assert (desk.picture()[SKY] == before).all()


def test_a_menu_keeps_its_keys_closes_on_escape_and_resets_to_the_preset(desk):
    desk.play("--audio-api=none", "--set=macro.1=0.8", "--save-take=take.jsonl")
    desk.click(100, 322, button=3)
    desk.xdo("type", "--delay", 120, "--", "-4 ops")
    desk.xdo("key", "Escape")
    desk.xdo("key", "s")
    assert wait_until(lambda: [line["do"] for line in desk.lines("take.jsonl") if "do" in line]) == ["scatter"]
    assert not desk.values("master.level")
    desk.click(30, 351)
    desk.click(100, 351, button=3)
    desk.click(140, 432)
    wait_until(lambda: desk.values("macro.1")[1:] == [0.8])


def test_a_take_keeps_where_the_camera_was_dragged(desk):
    desk.play("hawk", "--audio-api=none", "--set=swarm.count=200", "--save-take=take.jsonl")
    desk.xdo("mousemove", 700, 300, "mousedown", 1)
    desk.xdo("mousemove", 1020, 372)
    desk.xdo("mouseup", 1, "click", 4)
    assert wait_until(lambda: desk.values("view.distance")) == [pytest.approx(0.88)]
    assert [desk.values(key)[-1] for key in ("view.bearing", "view.tilt")] == pytest.approx([57.5, 2.5], abs=0.01)


def test_a_take_has_birds_and_a_timeline_that_seeks_loops_and_pauses(desk):
    (desk.folder / "two.toml").write_text("""kind = "show"\nversion = 2
        scene = [{ length = 20, event = [{ at = 10, do = "scatter" }] }, { preset = "glass", length = 20 }]""")
    desk.flocksong("render", "two.toml", "--rate=8000", "-o", "a.wav", "--save-take=take.jsonl")
    desk.play("take.jsonl", "--audio-api=none")
    desk.click(520, 698)
    wait_until(lambda: desk.status()["take"]["paused"])
    # The track runs from 372 to 1268, and a click near a mark goes to it.
    red = np.flatnonzero(desk.picture()[676, 372:1268, 0] - desk.picture()[676, 372:1268, 2] > 130)
    assert np.abs(red - 224).min() <= 1
    before = desk.picture()
    desk.click(822, 665)
    wait_until(lambda: desk.status()["take"]["seconds"] == pytest.approx(20, abs=0.02))
    assert np.abs(desk.picture() - before)[60:600, 360:].max() > 100
    # An early loop has few tails to render for each lap, so that even a sanitized build keeps up.
    for words in (("mousemove", 417, 665), ("mousedown", 1), ("mousemove", 450, 665), ("mouseup", 1)):
        desk.xdo(*words)
    desk.xdo("key", "Return")
    wait_until(lambda: not desk.status()["take"]["paused"] and desk.status()["take"]["seconds"] < 19)
    places = []
    for _ in range(4):
        places.append(desk.status()["take"]["seconds"])
        time.sleep(1)
    assert all(1.9 < place < 3.9 for place in places) and len(set(places)) > 1


@pytest.mark.parametrize("driver", [
    dict(MESA_GL_VERSION_OVERRIDE="3.1", MESA_GLSL_VERSION_OVERRIDE="140", MESA_GLES_VERSION_OVERRIDE="2.0"),
    dict(MESA_GL_VERSION_OVERRIDE="2.1", MESA_GLES_VERSION_OVERRIDE="3.0")], ids=["GL 3.1", "GL ES 3.0"])
def test_a_raspberry_pis_opengl_draws_the_same(desk, driver):
    def frames(**more):
        for preset in ("dusk", "murmuration"):
            desk.flocksong("render", preset, "--start=1", "--size=320x180", "-o", "a.png", env={**desk.env, **more})
            yield np.asarray(Image.open(desk.folder / "a.png")).astype(int)

    assert all(np.abs(small - usual).max() <= 8 for small, usual in zip(frames(**driver), frames()))
    desk.env.update(driver)
    desk.play("--audio-api=none", "--set=morph.time=0")
    desk.click(65, 95)
    wait_until(lambda: desk.status()["scene"] == "flock")
    assert desk.picture()[SKY].std() > 10 and desk.picture()[:40, :150].max() > 200
    desk.env.update(MESA_GL_VERSION_OVERRIDE="2.1", MESA_GLES_VERSION_OVERRIDE="2.0")
    assert "needs OpenGL 3.1" in desk.flocksong("render", "-o", "a.png", check=False).stderr


def test_four_corners_marked_in_the_panel_calibrate_a_sensor(desk):
    desk.play("--audio-api=none", "--save-take=take.jsonl")
    desk.click(80, 290)
    desk.xdo("mousemove", 180, 420, "click", "--repeat", 120, "--delay", 20, 5)
    for place in [(0.8, 0.2), (0.2, 0.2), (0.2, 0.6), (0.8, 0.6)]:
        for words in (("mousemove", 180, 445), ("mousedown", 1), ("mouseup", 1)):
            desk.osc("visitor", "iff", 1, *place)
            desk.xdo(*words)
    wait_until(lambda: "corners = [[0.800, 0.200], [0.200, 0.200], [0.200, 0.600], [0.800, 0.600]]" in desk.log())
    desk.osc("visitor", "iff", 2, 0.65, 0.4)
    wait_until(lambda: any(visitor["position"] == pytest.approx([480, 540], abs=1)
                           for step in desk.lines("take.jsonl") for visitor in step.get("visitors", [])))
