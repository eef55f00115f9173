"""Tables as trackers, collars and spreadsheets write them."""

import unicodedata

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT

BROUGHT = ROOT / "tests/data/brought"


def birds_in(rig, file, *flags):
    """The table of birds, and what the log said."""
    said = rig.flocksong("measure", "--tracks", file, "--fps=10", *flags, "--birds", "-o", "out.csv").stderr
    return pd.read_csv(rig.folder / "out-birds.csv"), said


def birds_of(rig, text, *flags):
    (rig.folder / "in.csv").write_text(text)
    return birds_in(rig, "in.csv", *flags)


def rows(header, row, frames=10):
    return header + "\n" + "".join(row(frame, animal) + "\n" for frame in range(frames) for animal in range(6))


def assert_is_the_usual_walk(birds, animals=6):
    assert list(birds.groupby("t").size()) == [animals] * 10 and birds.id.nunique() == animals
    first = birds[birds.id == birds.id[0]]
    assert np.allclose(first.x, 100 + 3 * np.arange(10)) and np.allclose(first.y, 50) and np.allclose(first.vx, 30)


@pytest.mark.parametrize("name, animals, note", [
    ("ball-has-height.csv", 6, "z left out"), ("mot-with-header.csv", 6, ""), ("boxes-min-max.csv", 6, ""),
    ("boxes-min-max-one.csv", 1, ""), ("arena", 2, "no tracks in FrozenEvents_1.txt"), ("rows-are-frames.csv", 6, ""),
    ("axis-before-part.txt", 6, ""), ("football.csv", 6, ""), ("unicode-text.txt", 6, "")])
def test_a_layout_gives_its_animals_places(rig, name, animals, note):
    birds, said = birds_in(rig, BROUGHT / name)
    assert_is_the_usual_walk(birds, animals)
    assert "z" not in birds and note in said


@pytest.mark.parametrize("header, far, flags", [
    ("frame,id,x1,y1,x2,y2", True, []), ("frame,id,xmin (px),ymin (px),xmax (px),ymax (px)", True, []),
    ("frame,track_id,left,top,width,height", False, []), ("", False, ["--columns=frame,id,left,top,width,height"])])
def test_a_box_gives_its_centre(rig, header, far, flags):
    def row(frame, animal):
        x, y, half = 100 + 3 * frame, 50 + 10 * animal, 5 + frame
        return f"{frame},{animal},{x - half},{y - 4}," + (f"{x + half},{y + 4}" if far else f"{2 * half},8")
    assert_is_the_usual_walk(birds_of(rig, rows(header, row), *flags)[0])


def test_a_place_of_the_tables_own_wins_over_its_box(rig):
    text = rows("frame,id,left,top,width,height,x,y", lambda f, a: f"{f},{a},0,0,9,9,{100 + 3 * f},{50 + a}")
    assert_is_the_usual_walk(birds_of(rig, text)[0])
    assert birds_of(rig, text.replace(",100,50\n", ",,\n"))[0].x.min() == 100


@pytest.mark.parametrize("fps, digits", [(60, 2), (30000 / 1001, 2), (25, 1), (30, 0)])
def test_frames_keep_the_time_where_times_are_rounded(rig, fps, digits):
    text = rows("frame,time,id,x,y", lambda f, a: f"{f},{f / fps:.{digits}f},{a},{3 * f},{a}", 600)
    assert np.allclose(birds_of(rig, text)[0].vx, 3 * fps, rtol=1e-4)


def test_times_that_are_truly_uneven_are_kept(rig):
    assert np.allclose(birds_in(rig, BROUGHT / "rounded-times.csv")[0].vx, 180)
    for steps in (np.random.default_rng(1).choice([1, 2, 5], 40), [1] * 20 + [2] + [1] * 19):
        times = np.cumsum(steps) / 10
        text = rows("frame,time,id,x,y", lambda f, a: f"{f},{times[f]:.1f},{a},{30 * times[f]:.0f},{a}", 40)
        assert np.allclose(birds_of(rig, text)[0].vx, 30)


def test_two_columns_of_ids_must_part_the_rows_alike(rig):
    assert list(birds_in(rig, BROUGHT / "two-id-columns.csv")[0].id.unique()) == [f"stork {n}" for n in range(6)]
    (rig.folder / "in.csv").write_text((BROUGHT / "two-id-columns.csv").read_text().replace("9001", "9000"))
    assert "could be the id" in rig.flocksong("check", "in.csv", check=False).stderr


def test_each_daughter_of_a_cell_keeps_to_its_own_path(rig):
    cells = pd.read_csv(BROUGHT / "cells-divide.csv").sample(frac=1, random_state=1)
    birds = birds_of(rig, cells.to_csv(index=False))[0]
    assert list(birds.groupby("t").size()) == [3] * 5 + [6] * 5
    assert birds.id.nunique() == 6 and birds.vy.abs().max() == pytest.approx(20)


def test_motion_capture_follows_positions_and_not_rotations(rig):
    birds = birds_in(rig, BROUGHT / "mocap.csv")[0]
    assert birds[["id", "x", "y", "z"]][2:4].values.tolist() == [["a", 0.01, 1.5, 0], ["b", 0.01, 1.5, 1]]


def test_gpx_is_a_walk_on_earth(rig):
    birds = birds_in(rig, BROUGHT / "walk.gpx")[0]
    assert list(birds.id) == ["walk"] * 10 and np.allclose(birds.vy, 11.1, atol=0.05)
    walk = (BROUGHT / "walk.gpx").read_text()
    for text, words in [(walk[:400], "not GPX"), (walk.replace("time>", "cmt>"), "no track with times")]:
        (rig.folder / "in.gpx").write_text(text)
        assert words in rig.flocksong("check", "in.gpx", check=False).stderr


def test_a_name_is_one_however_its_umlaut_and_its_space_are_spelt(rig):
    def row(frame, animal):
        name = unicodedata.normalize("NFD", "möwe ") if frame % 2 else "möwe\u00a0"
        return f"{frame},{name}{animal},{100 + 3 * frame},50"
    assert_is_the_usual_walk(birds_of(rig, rows("frame,id,x,y", row))[0])


@pytest.mark.parametrize("text, animals, note", [
    ("frame,x1,y1,x2,y2\n0,1,1,5,\n1,2,1,6,\n", 1, "no place in any row for 2"),
    ("frame,x1,y1,x2,y2,conf\n0,1,1,5,5,1\n1,2,1,6,5,1\n", 2, "if they are a box's corners"),
    ("frame,id,x,y,w,h\n0,1,1,5,5,1\n1,1,2,5,5,1\n", 1, "if they are its corner"),
    (rows("frame,id,x,y,z", lambda f, a: f"{f},{a},{f},{a},{a + 1 if f > 6 else ''}"), 6, "42 incomplete rows"),
    (rows("frame,id,x,y", lambda f, a: f"{f},{a},{a},1"), 6, "nothing moves"),
    (rows("frame,id,x,y,z", lambda f, a: f"{f},{a},{f},{a},{a + 1 if a else ''}"), 6, "1 animal with no z")])
def test_what_is_odd_is_said(rig, text, animals, note):
    birds, said = birds_of(rig, text)
    assert birds.id.nunique() == animals and note in said
