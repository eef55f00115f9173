"""Tracking files, through the command line."""

import csv
import shutil

import numpy as np
import pandas
from conftest import ROOT, level_db, wait_until

TRACKS = ROOT / "tests/data/tracks"


def refusal(rig, *words):
    run = rig.flocksong(*words, check=False)
    assert run.returncode == 2
    return run.stderr


def test_check_says_what_it_understood(rig):
    said = rig.flocksong("check", TRACKS / "wide-deeplabcut.csv", "--fps=10").stdout
    for words in ("layout   wide", "frame 'frame', x 'x'", "head", "6, and at most 6 at once: fish0", "1 s in 11 steps",
                  "10 steps a second", "2.9 px per unit"):
        assert words in said
    assert "from 2020-01-01T12:00:00.000Z" in rig.flocksong("check", TRACKS / "timestamps.csv").stdout
    assert "give --fps" in refusal(rig, "check", TRACKS / "sleap.csv")


def test_several_files_follow_the_flag_and_a_preset_among_them_is_the_source(rig):
    for name in ("a.csv", "b.csv"):
        shutil.copy(TRACKS / "one-animal.csv", rig.folder / name)
    run = rig.flocksong("measure", "--tracks", "a.csv", "b.csv", "glass")
    assert "2 animals" in run.stderr and '"preset":"glass"' in run.stdout
    assert "2 files" in rig.flocksong("check", "--tracks", "a.csv", "b.csv").stdout
    assert "2 files" in rig.flocksong("check", ".").stdout
    # As with any option, the last wins.
    assert "1 animal " in rig.flocksong("measure", "--tracks", "a.csv", "--tracks", "b.csv").stderr
    assert "--speed requires --tracks" in refusal(rig, "measure", "--speed=2")


def test_too_few_animals_make_a_sound_and_a_notice_that_names_the_key(rig):
    few = ["--tracks", TRACKS / "four-animals.csv"]
    assert "try --set flocks.minimum=4" in rig.flocksong("render", *few, "-o", "a.wav").stderr
    assert level_db(rig.sound("a.wav")) > -60
    assert "no flock" not in rig.flocksong("render", *few, "--set=flocks.minimum=4", "-o", "b.wav").stderr
    assert "cohesion_radius" in rig.flocksong("measure", "--tracks", TRACKS / "control-long.csv", "--scale=50").stderr
    program = rig.play(*few, "--loop", "--headless", "--audio-api=none")
    wait_until(lambda: "flocks.minimum" in rig.log())
    rig.stop(program)


def tables(rig, *words):
    rig.flocksong("measure", "--birds", "-o", "x.csv", "--tracks", *words)
    return [pandas.read_csv(rig.folder / f"x{name}.csv") for name in ("", "-flocks", "-encounters", "-birds")]


def test_tables_are_in_the_files_own_units_at_any_speed(rig):
    given = pandas.read_csv(TRACKS / "two-schools.csv").set_axis(["t", "id", "x", "y"], axis=1)
    given = given.assign(x=given.x + 5e6, t=1000 * given.t + 500, id='fish "' + given.id.astype(str) + '", left')
    given.rename(columns={"t": "t (ms)"}).to_csv(rig.folder / "far.csv", index=False)
    swarm, flocks, encounters, birds = tables(rig, "far.csv", "--speed=2")
    moved = given.groupby("id")[["t", "x", "y"]].diff()
    given["speed"] = 1000 * np.hypot(moved.x, moved.y) / moved.t
    wanted = given.groupby("t")[["x", "y", "speed"]].mean()
    assert np.allclose(swarm.recorded, wanted.index) and np.allclose(swarm.t, (wanted.index - 500) / 1000)
    assert np.allclose(swarm[["x", "y", "speed"]][1:], wanted.iloc[1:], rtol=0, atol=1e-3)
    assert np.allclose(birds.sort_values(["t", "id"]).x, given.sort_values(["t", "id"]).x, rtol=0, atol=1e-3)
    assert set(flocks["count"]) >= {6, 12} and flocks.merged_into.notna().any()
    assert len(encounters) == swarm.encounters.sum() > 0 and set(encounters["first"]) <= set(given.id)
    assert swarm.saturated.dtype == bool and swarm["count"].dtype == int


def test_tables_of_gps_tracks_have_dates_and_degrees_and_leave_a_gap_blank(rig):
    swarm, _, _, birds = tables(rig, TRACKS / "timestamps.csv")
    given = pandas.read_csv(TRACKS / "timestamps.csv")
    assert np.allclose(birds[["longitude", "latitude"]], given[["location-long", "location-lat"]], rtol=0, atol=2e-7)
    assert (pandas.to_datetime(birds.recorded) == pandas.to_datetime(given.timestamp, utc=True)).all()
    assert np.allclose(swarm.diameter, 55.6, atol=0.05) and np.allclose(swarm.vx, 1.11, atol=0.005)
    (rig.folder / "gap.csv").write_text("t,x,y\n0,1,1\n1,NA,NA\n2,2,1\n")
    swarm = tables(rig, "gap.csv")[0]
    assert list(swarm["count"]) == [1, 0, 1] and list(swarm.x.isna()) == [False, True, False]
    assert swarm.speed.isna().all()
    assert "overwritten" in refusal(rig, "measure", "--tracks", "x-birds.csv", "--birds", "-o", "x.csv")


def test_one_of_a_thing_is_counted_in_the_singular(rig):
    (rig.folder / "one.csv").write_text("t,id,x,y\n0,a,1,1\n")
    assert "1 animal in 1 frame;" in rig.flocksong("measure", "--tracks", "one.csv").stderr
    assert " in 1 step," in rig.flocksong("check", "one.csv").stdout


def test_a_render_does_not_go_past_the_tracks_without_a_word(rig):
    render = ["render", "--tracks", TRACKS / "two-schools.csv", "--seconds=2"]
    for output in ("late.wav", "late.png"):
        assert "ends at 6.0 s, as it is played" in refusal(rig, *render, "--speed=2", "--start=7", "-o", output)
    assert "tracks end at 12.0 s" in rig.flocksong(*render, "--start=11", "-o", "a.wav").stderr
    assert "tracks end" not in rig.flocksong(*render, "--start=10", "-o", "a.wav").stderr


def test_tracks_are_not_to_be_slowed_when_their_steps_are_too_long(rig):
    def advice(speed, seconds):
        return rig.flocksong("measure", "--tracks", TRACKS / "control-long.csv", f"--speed={speed}",
                             f"--seconds={seconds}").stderr.splitlines()[-1]

    assert advice(0.01, 5).endswith("only one was played")
    assert advice(10, 5).endswith("slow the tracks with --speed")


def test_an_fps_that_is_ignored_is_named(rig):
    assert "not by --fps" in rig.flocksong("check", TRACKS / "two-schools.csv", "--fps=60").stdout


def test_check_gives_the_true_rate_of_rounded_times(rig):
    for digits, rate in ((3, "30 steps a second"), (2, "30 steps a second, unevenly: from 0.03 to 0.04 s apart")):
        (rig.folder / "t.csv").write_text("t,x,y\n" + "".join(f"{n / 30:.{digits}f},{n},0\n" for n in range(91)))
        assert f"rate     {rate}\n" in rig.flocksong("check", "t.csv").stdout


def test_an_id_stays_text_in_a_spreadsheet_and_ordinary_ones_are_unchanged(rig):
    ids = {"=1+1": "'=1+1", "'=1+1": "''=1+1", "@SUM(A1)": "'@SUM(A1)", "-2+3": "'-2+3", "+cmd|x": "'+cmd|x",
           "a;=1+1": "a;'=1+1", "bell\a\x1b[2J": r"bell\x07\x1b[2J", "-3": "-3", "-0.5": "-0.5", "fish-1": "fish-1",
           "O'Neil, \"Jo\"": "O'Neil, \"Jo\"", "鳥": "鳥"}
    with open(rig.folder / "odd.csv", "w", newline="") as file:
        csv.writer(file).writerows([["t", "id", "x", "y"], *[[step / 10, name, index * (100 - 10 * step), 0]
                                                             for step in range(10) for index, name in enumerate(ids)]])
    rig.flocksong("measure", "--tracks=odd.csv", "--scale=1", "--birds", "-o", "out.csv")
    for table, columns in {"birds": ["id"], "encounters": ["first", "second"]}.items():
        with open(rig.folder / f"out-{table}.csv", newline="") as file:
            assert {row[column] for row in csv.DictReader(file) for column in columns} == set(ids.values())
