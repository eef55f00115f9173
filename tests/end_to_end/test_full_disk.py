"""A disk that fills up, under every kind of output."""

import resource

import pytest


def files_of_at_most(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def test_a_take_that_cannot_be_written_ends_and_the_run_plays_on(rig):
    done = rig.flocksong("--headless", "--audio-api=none", "--seconds=3", "--save-take=take.jsonl",
                         **files_of_at_most(100000))
    assert "the take has ended, and the sound goes on" in done.stderr
    assert "a take of" in rig.flocksong("check", "take.jsonl").stdout


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.ogg", "a.mid", "a.png", "a.mp4", "a.webm"])
def test_a_render_that_lacks_only_its_last_bytes_fails_and_leaves_the_old_file(rig, name):
    # The video's sound is small, so that the finished file is the largest that is written.
    render = ["render", "--seconds=0.5", "--rate=8000", "--size=640x360", "-o", name]
    rig.flocksong(*render)
    size = (rig.folder / name).stat().st_size
    (rig.folder / name).write_text("precious")
    for lacking in (1, 100, size // 2):
        done = rig.flocksong(*render, check=False, **files_of_at_most(size - lacking))
        assert done.returncode == 1 and name in done.stderr and (rig.folder / name).read_text() == "precious"
    rig.flocksong(*render, **files_of_at_most(size))
