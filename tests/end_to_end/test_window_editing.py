"""Making a sound of one's own and playing a set list, in the real window."""

import json
import re
from pathlib import Path

import pytest
from conftest import wait_until
from PIL import Image

UNDO, REDO, REVERT, COMPARE = ((x, 675) for x in (40, 110, 180, 245))
OVERWRITE, RENAME, NUMBER, DELETE = ((x, 614) for x in (50, 135, 215, 300))
YES = (170, 578)


def own_presets(desk):
    return {each["name"]: each["program"] for each in json.loads(desk.flocksong("presets", "--json").stdout)
            if 13 <= each["program"] < 100}


def answer(desk, place, text):
    desk.click(*place)
    desk.xdo("type", "--delay", 120, text)
    desk.xdo("key", "Return")


def test_edit_undo_compare_save_rename_delete_and_recover(desk):
    def order_is(value):
        wait_until(lambda: desk.values("macro.1")[-1] == value)

    desk.play("--audio-api=none", "--set=morph.time=0", "--save-take=take.jsonl")
    desk.click(150, 351)
    (edit,) = wait_until(lambda: desk.values("macro.1"))
    for place, value in ((UNDO, 0.5), (REDO, edit), (COMPARE, 0.5), (COMPARE, edit), (REVERT, 0.5)):
        desk.click(*place)
        order_is(value)
    desk.xdo("key", "ctrl+z")
    order_is(edit)
    wait_until(lambda: desk.status()["edited"])

    answer(desk, (100, 614), "mine")
    wait_until(lambda: own_presets(desk) == {"mine": 13} and not desk.status()["edited"])
    answer(desk, RENAME, "a long name for a sound")
    answer(desk, NUMBER, "40")
    wait_until(lambda: own_presets(desk) == {"a long name for a sound": 40})
    desk.click(*DELETE)
    desk.click(*YES)
    wait_until(lambda: not own_presets(desk))
    desk.xdo("mousemove", 173, 588, "click", "--repeat", 4, 5)
    desk.click(170, 648)
    desk.click(220, 670)
    wait_until(lambda: own_presets(desk) == {"a long name for a sound": 40})


@pytest.mark.parametrize("apart_ms", [250, 900])
def test_no_run_of_clicks_on_save_deletes(desk, apart_ms):
    program = desk.play("--audio-api=none")
    desk.click(100, 614)
    desk.xdo("type", "--delay", 120, "mine")
    desk.xdo("mousemove", *DELETE)
    desk.xdo("click", "--repeat", 6, "--delay", apart_ms, 1)
    wait_until(lambda: desk.status()["scene"] == "mine")
    desk.stop(program)
    assert own_presets(desk) == {"mine": 13}


def test_the_files_that_name_a_preset_are_told_of_before_it_is_renamed(desk):
    own = desk.folder / "config/flocksong"
    files = {own / "presets/mine.toml": 'version = 2\nbase = "dusk"',
             own / "show.toml": 'kind = "show"\n[[scene]]\npreset = "mine"',
             own / "controllers/pads.toml": 'kind = "controller"\nbind = [{ control = "note 1", to = "preset:mine" }]',
             desk.folder / "set.toml": 'kind = "show"\nscene = [{ preset = "config/flocksong/presets/mine.toml" }]',
             desk.folder / "other.toml": 'kind = "show"\nscene = [{ name = "mine" }]', desk.folder / "bad.toml": "["}
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    desk.play("mine", "--audio-api=none")
    desk.wait_for_window()
    desk.click(*RENAME)
    named = wait_until(lambda: re.search("'mine' is named in (.*)", desk.log()))[1].split(", ")
    assert sorted(Path(path).name for path in named) == ["pads.toml", "set.toml", "show.toml"]
    assert own_presets(desk) == {"mine": 13}
    Image.fromarray(desk.picture().astype("uint8")).save(desk.folder / "rename.png")


def test_a_macro_is_edited_and_is_offered_again_after_a_crash(desk):
    program = desk.play("--audio-api=none")
    desk.click(100, 351, button=3)
    desk.click(160, 528)
    answer(desk, (100, 322), "Storm")
    answer(desk, (100, 405), "reverb.dec")
    wait_until(lambda: any("Storm" in (text := file.read_text()) and "reverb.decay = 0.5" in text
                           for file in desk.folder.glob("config/flocksong/unsaved/*.toml")))
    desk.kill(program)
    (desk.folder / "status.json").unlink()
    desk.play("glass", "--audio-api=none", "--save-take=take.jsonl")
    desk.click(100, 675)
    wait_until(lambda: desk.status()["scene"] == "dusk" and desk.status()["edited"])
    macro = [line["macros"][0] for line in desk.lines("take.jsonl") if "macros" in line][-1]
    assert macro["name"] == "Storm" and macro["moves"]["reverb.decay"] == 0.5


def test_a_pedal_steps_through_a_set_list_of_five(desk):
    names = ["opening", "verse", "chorus", "bridge", "close"]
    scenes = [f'{{ name = "{name}", preset = "{preset}", morph = 1 }}'
              for name, preset in zip(names, ["embers", "dusk", "pulse", "temple", "dusk"])]
    head = 'kind = "show"\nversion = 2\nadvance = "manual"'
    (desk.folder / "set.toml").write_text(f'{head}\nscene = [{",".join(scenes)}]')
    desk.jackd()
    desk.play("set.toml")
    pedal = desk.controller("Pedal")
    desk.click(260, 351, button=3)
    desk.click(300, 390)
    pedal.send("B0 40 7F", "B0 40 00")
    wait_until(lambda: "cc 64 is now do:next_preset, and no longer a pedal" in desk.log())
    for now, following in zip(names[1:], [*names[2:], names[0]]):
        pedal.send("B0 40 7F", "B0 40 00")
        wait_until(lambda: (desk.status()["scene"], desk.status()["next_scene"]) == (now, following))
    desk.xdo("mousemove", 800, 30, "key", "Left")
    wait_until(lambda: desk.status()["scene"] == "bridge")
    pedal.send("C0 01")
    wait_until(lambda: desk.status()["scene"] == "verse")
