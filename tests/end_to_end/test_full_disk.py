"""A disk that fills up, under every kind of output."""

import resource


def files_of_at_most(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def test_a_take_that_cannot_be_written_ends_and_the_run_plays_on(rig):
    done = rig.flocksong("--headless", "--audio-api=none", "--seconds=3", "--save-take=take.jsonl",
                         **files_of_at_most(100000))
    assert "the take has ended, and the sound goes on" in done.stderr
    assert "a take of" in rig.flocksong("check", "take.jsonl").stdout
