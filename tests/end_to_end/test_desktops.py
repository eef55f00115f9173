"""The real program on private PipeWire and PulseAudio servers, and through ALSA's plug-ins."""
import json
import signal
import time

import numpy as np
import pytest
import soundfile
from conftest import BUILD, ONLY_THE_INPUT, level_db, share_of_power, wait_until
from servers import auxiliary

SURROUND = "front-left,front-right,rear-left,rear-right,front-center,lfe,side-left,side-right"


def start_server(rig, way):
    """Returns the flag for the API that leads to it."""
    if way == "pulseaudio":
        rig.pulseaudio("module-always-sink", "module-switch-on-connect")
    else:
        rig.pipewire()
    if way == "pipewire's jack":
        rig.use_pipewires_jack()
        return "--audio-api=jack"
    if way.startswith("alsa"):
        rig.alsa_by_way_of(way.split()[-1])
        return "--audio-api=alsa"
    return "--audio-api=pulse"


def add_default_sink(rig, name, *more):
    module = rig.add_sink(name, *more or ["front-left,front-right"], "norewinds=1")
    # PipeWire refuses until WirePlumber has started.
    wait_until(lambda: rig.run("pactl", "set-default-sink", name, check=False).returncode == 0)
    return module


def share_found(heard, recorded):
    """The share of the heard tenths of a second that are in the recording, each channel in its own place."""
    parts = [part for part in np.array_split(heard, len(heard) // 4800) if level_db(part) > -70]
    assert len(parts) > len(heard) // 4800 / 2

    def is_recorded(part):
        row, column = np.unravel_index(np.abs(part).argmax(), part.shape)
        starts = np.flatnonzero(np.abs(recorded[row:row - len(part), column] - part[row, column]) < 1e-5)
        return any(np.abs(recorded[start:start + len(part)] - part).max() < 1e-4 for start in starts)

    return np.mean([is_recorded(part) for part in parts])


def test_the_comparison_finds_swapped_channels_and_gaps():
    sound = np.random.default_rng(1).uniform(-0.1, 0.1, (96000, 3))
    heard = sound[1000:49000]
    assert share_found(heard, sound) == 1
    assert share_found(heard[:, [0, 2, 1]], sound) == 0
    assert share_found(heard * (np.arange(48000) % 4000 > 20)[:, None], sound) == 0


@pytest.mark.parametrize("way", ["pipewire's pulse", "pipewire's jack", "alsa to pipewire", "alsa to pulse"])
def test_it_plays_beside_another_player_at_another_buffer_size(rig, way):
    api = start_server(rig, way)
    add_default_sink(rig, "desk")
    rig.run("pw-metadata", "-n", "settings", 0, "clock.min-quantum", 256)
    with open("/dev/zero") as silence:
        rig.start("pacat", "--latency-msec=30", stdin=silence)
    wait_until(lambda: "RUNNING" in rig.sinks())
    program = rig.play("--headless", api, "--record=live.wav")
    rig.wait_for_sound()
    heard = rig.listen("desk", 3)
    assert rig.status()["healthy"] and rig.status()["recoveries"] == 0
    rig.stop(program)
    assert level_db(heard) > -35 and share_found(heard, rig.sound("live.wav")) > 0.7


@pytest.mark.parametrize("way, channel_map, speakers", [
    ("pipewire's pulse", auxiliary(8), 8), ("pipewire's pulse", auxiliary(32), 32), ("pipewire's pulse", SURROUND, 6),
    ("pipewire's jack", auxiliary(8), 8), ("pipewire's jack", auxiliary(32), 32), ("pipewire's jack", SURROUND, 8),
    ("pulseaudio", SURROUND, 8), ("pulseaudio", auxiliary(32), 32), ("pulseaudio", auxiliary(8), 2),
    ("alsa to pipewire", auxiliary(8), 8), ("alsa to pipewire", auxiliary(32), 32),
    ("alsa to pulse", auxiliary(8), 8),
], ids=lambda value: str(value)[:16])
def test_speaker_n_reaches_output_n(rig, way, channel_map, speakers):
    api = start_server(rig, way)
    add_default_sink(rig, "ring", channel_map)
    program = rig.play_a_circling_flock(4, api, f"--speakers={speakers}", "--record=live.wav")
    rig.wait_for_sound()
    heard = rig.listen("ring", 4.2, channel_map)
    rig.stop(program)
    assert not heard[:, speakers:].any() and min(map(level_db, heard.T[:speakers])) > -55
    assert share_found(heard[:, :speakers], rig.sound("live.wav")) > 0.7


def test_a_ring_is_never_mixed_down_by_way_of_alsa(rig):
    start_server(rig, "alsa to pipewire")
    add_default_sink(rig, "desk")
    rig.play("--headless", "--speakers=8")
    assert "'desk' has 2 channels, and 8 are needed" in rig.status()["audio"]["device"]
    rig.add_sink("ring", auxiliary(8))
    rig.wait_for_sound("ring on pulse")


@pytest.mark.parametrize("way", ["pipewire's pulse", "pipewire's jack", "pulseaudio"])
def test_when_a_named_device_goes_no_other_is_used(rig, way):
    api = start_server(rig, way)
    usb = add_default_sink(rig, "usb")
    add_default_sink(rig, "laptop")
    rig.play("--headless", api, "--audio-device=usb")
    rig.wait_for_sound("usb")
    rig.start("sh", "-c", f"sleep 1; pactl unload-module {usb}")
    assert not rig.listen("laptop", 4).any()
    assert not rig.status()["healthy"] and "no sound device named 'usb'" in rig.status()["audio"]["device"]
    rig.add_sink("usb")
    rig.wait_for_sound("usb on")
    assert level_db(rig.listen("usb", 1)) > -40


@pytest.mark.parametrize("way", ["pipewire's pulse", "pipewire's jack", "pulseaudio"])
def test_dummy_output_is_no_device_and_a_mono_default_is_one(rig, way):
    api = start_server(rig, way)
    desk = add_default_sink(rig, "desk")
    rig.play("--headless", api)
    rig.wait_for_sound("desk")
    rig.run("pactl", "unload-module", desk)
    wait_until(lambda: "only 'Dummy Output'" in rig.status()["audio"]["device"] and not rig.status()["healthy"])

    add_default_sink(rig, "headset", "mono")
    rig.wait_for_sound("headset")
    assert level_db(rig.listen("headset", 1, "mono")) > -40


def test_a_mono_default_is_chosen_over_a_stereo_sink(rig):
    rig.pulseaudio()
    add_default_sink(rig, "headset", "mono")
    rig.play("--headless")
    assert "headset on pulse" in rig.status()["audio"]["device"]


def test_a_jack_client_with_brackets_is_listed_and_played_through(rig):
    start_server(rig, "pipewire's jack")
    add_default_sink(rig, "desk")
    rig.run("pactl", "load-module", "module-null-sink", "sink_name=usb",
            "sink_properties=device.description=Scarlett(2i2)[USB]")
    wait_until(lambda: "Scarlett(2i2)[USB]" in [
        device["name"] for device in json.loads(rig.flocksong("devices", "--json").stdout) if device["api"] == "jack"])
    rig.play("--headless", "--audio-api=jack", "--audio-device=(2i2)")
    rig.wait_for_sound()
    assert level_db(rig.listen("usb", 1)) > -40


@pytest.mark.parametrize("flags", [[], ["--audio-device=Null"]], ids=["default", "named"])
def test_a_sink_that_takes_two_seconds_to_start_plays_steadily(rig, flags):
    rig.pulseaudio("module-null-sink sink_name=slow rate=48000 format=float32le")
    program = rig.play("--headless", "--record=live.wav", *flags)
    wait_until(lambda: rig.status()["seconds"] > 4)
    heard = rig.listen("slow", 3)
    assert rig.status()["recoveries"] == 0 and "lost" not in rig.log()
    rig.stop(program)
    assert share_found(heard, rig.sound("live.wav")) > 0.7


def test_a_sink_with_fixed_fragments_plays_steadily(rig):
    rig.pipewire(pulse=False)
    rig.run("pw-cli", "create-node", "adapter", "{ factory.name=support.null-audio-sink node.name=card "
            "media.class=Audio/Sink object.linger=true audio.position=[FL FR] }")
    rig.alsa_by_way_of("pipewire")
    rig.pulseaudio("module-alsa-sink device=default sink_name=fixed tsched=0 rate=48000 format=float32le "
                   "fragments=4 fragment_size=16384")
    program = rig.play("--headless", "--audio-api=pulse", "--record=live.wav", "--save-take=take.jsonl")
    rig.wait_for_sound()
    heard = rig.listen("fixed", 3)
    rig.stop(program)
    assert share_found(heard, rig.sound("live.wav")) > 0.7
    # The swarm keeps its pace, though the sink asks for several steps' sound at once.
    steps = [line["t"] for line in rig.lines("take.jsonl") if "swarm" in line]
    assert np.percentile(np.diff(steps[-180:]), 90) < 1.01 / 60


def test_the_ceiling_holds_on_a_sink_of_another_rate(rig):
    rig.pulseaudio("module-null-sink sink_name=cd rate=44100 format=float32le norewinds=1")
    (rig.folder / "loud.toml").write_text('kind = "show"\nceiling = -9\nlevel = 12\n[[scene]]\n'
                                          "grain = { level = 24, hardness = 1, low = 4000 }")
    rig.play("loud.toml", "--headless")
    rig.wait_for_sound("44100 Hz")
    assert -9.5 < 20 * np.log10(np.abs(rig.listen("cd", 4, rate=44100)).max()) <= -9


@pytest.mark.parametrize("way, flags", [
    ("pulseaudio", []), ("pipewire's pulse", []), ("pipewire's pulse", ["--audio-device=desk"]),
    ("alsa to pipewire", []), ("alsa to pulse", [])], ids=str)
def test_dropouts_are_counted(rig, way, flags):
    api = start_server(rig, way)
    add_default_sink(rig, "desk")
    program = rig.play("--headless", api, *flags)
    rig.wait_for_sound()
    for _ in range(3):
        before = rig.status()["dropouts"]
        program.send_signal(signal.SIGSTOP)
        time.sleep(0.2)
        program.send_signal(signal.SIGCONT)
        wait_until(lambda: rig.status()["dropouts"] > before, 5)


@pytest.mark.parametrize("way", ["pipewire's pulse", "pipewire's jack", "alsa to pipewire", "pulseaudio"])
def test_a_tone_comes_out_granulated_and_the_take_keeps_it(rig, way):
    api = start_server(rig, way)
    microphone = rig.add_sink("microphone", "front-left,front-right", "norewinds=1")
    add_default_sink(rig, "desk")
    soundfile.write(rig.folder / "tone.wav", 0.2 * np.sin(2 * np.pi * 1234 * np.arange(44100 * 40) / 44100), 44100)
    tone = rig.start("paplay", "-d", "microphone", "--latency-msec=50", "tone.wav")
    if way.startswith("alsa"):
        rig.alsa_by_way_of("pipewire", "capture_node microphone")
    name = [] if way.startswith("alsa") else ["microphone"]
    program = rig.play(*ONLY_THE_INPUT, api, "--record=live.wav", "--save-take=take.jsonl", "--audio-in", *name)
    wait_until(lambda: rig.status()["input"]["connected"] and rig.status()["level_db"] > -40)
    rig.wait_for_sound("" if way.startswith("alsa") else "desk")
    assert share_of_power(rig.listen("desk", 1), 1100, 1400) > 0.9
    if not way.startswith("alsa"):
        rig.kill(tone)
        rig.run("pactl", "unload-module", microphone)
        wait_until(lambda: not rig.status()["input"]["connected"])
        rig.wait_for_sound("desk")
    assert rig.status()["healthy"]
    rig.stop(program)
    rig.flocksong("render", "take.jsonl", "-o", "again.wav")
    assert np.array_equal(rig.sound("again.wav"), rig.sound("live.wav"))


@pytest.mark.parametrize("name", ["hw:Box 2x2,0", "Box 2x2 (USB Audio)"])
def test_a_card_of_three_byte_samples_plays_and_listens_under_either_name(rig, name):
    start_server(rig, "alsa to pipewire")
    rig.add_sink("microphone", "front-left,front-right", "norewinds=1")
    add_default_sink(rig, "desk")
    soundfile.write(rig.folder / "tone.wav", 0.2 * np.sin(2 * np.pi * 1234 * np.arange(44100 * 40) / 44100), 44100)
    rig.start("paplay", "-d", "microphone", "--latency-msec=50", "tone.wav")
    (rig.folder / "asound.conf").write_text("""
        pcm.plug { @args [ SLAVE ] @args.SLAVE.type string type plug slave.pcm $SLAVE }
        pcm.hw { @args [ CARD DEV ] @args.CARD.type integer @args.DEV.type integer
                 type pipewire format S24_3LE channels 2 capture_node microphone }""")
    rig.env["LD_PRELOAD"] = str(BUILD / "libfake_card.so")
    rig.play(*ONLY_THE_INPUT, "--audio-api=alsa", f"--audio-device={name}", "--audio-in", name)
    wait_until(lambda: rig.status()["input"]["connected"] and rig.status()["level_db"] > -40)
    assert all(rig.status()[way]["device"].startswith("hw:Box 2x2,0") for way in ("audio", "input"))
    assert "s24le" in rig.run("pactl", "list", "short", "sink-inputs").stdout
    assert share_of_power(rig.listen("desk", 1), 1100, 1400) > 0.9


def test_feeds_reach_an_interfaces_outputs_in_order(rig):
    api = start_server(rig, "pipewire's pulse")
    add_default_sink(rig, "laptop")
    rig.play("--headless", api, "--feeds", "--set=solo.grains=true")
    wait_until(lambda: "and 8 are needed" in rig.log())
    rig.add_sink("desk", SURROUND, "norewinds=1")
    rig.wait_for_sound("desk")
    heard = rig.listen("desk", 2, SURROUND)
    assert [level_db(channel) > -70 for channel in heard.T] == [True, True, False, False, True, True, False, False]
