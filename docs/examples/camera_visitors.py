"""Turns what moves before a fixed camera into visitors. It stores and sends no picture.

Usage: python3 camera_visitors.py PORT [CAMERA'S NUMBER | VIDEO FILE]. It needs Debian's python3-opencv.
"""

import math
import socket
import struct
import sys
import time

import cv2

Place = tuple[float, float]
WIDTH, HEIGHT = 320, 180
SMALLEST = 0.003 * WIDTH * HEIGHT  # Of a person, in pixels.
FARTHEST_STEP = 0.15  # From one frame to the next, as a share of the picture.
MEMORY_S = 60  # Someone who stands still becomes background within about a tenth of this.


def message(visitor: int, *place: float) -> bytes:
    """An id and a place, or an id alone to leave."""
    tags = b",iff\0\0\0\0" if place else b",i\0\0"
    return b"/flocksong/visitor\0\0" + tags + struct.pack(">i" + "f" * len(place), visitor, *place)


def named(places: list[Place], before: dict[int, Place], next_id: int) -> dict[int, Place]:
    """The nearest pairs keep their ids, and the rest are new."""
    now: dict[int, Place] = {}
    for step, visitor, place in sorted((math.dist(was, at), name, at) for name, was in before.items() for at in places):
        if step < FARTHEST_STEP and visitor not in now and place not in now.values():
            now[visitor] = place
    return now | dict(enumerate((place for place in places if place not in now.values()), next_id))


port = int(sys.argv[1])
source = sys.argv[2] if len(sys.argv) > 2 else "0"
camera = cv2.VideoCapture(int(source) if source.isdigit() else source)
if not camera.isOpened():
    sys.exit(f"{source}: no such camera or video")
rate = max(camera.get(cv2.CAP_PROP_FPS), 1)
background = cv2.createBackgroundSubtractorMOG2()
people: dict[int, Place] = {}
frames = 0
began = time.monotonic()
with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
    while (frame := camera.read()[1]) is not None:
        frames += 1
        moving = background.apply(cv2.resize(frame, (WIDTH, HEIGHT)), learningRate=1 / (MEMORY_S * rate))
        # Shadows are grey in it. Blurring joins a person's parts, and drops specks.
        solid = cv2.compare(cv2.blur(cv2.compare(moving, 255, cv2.CMP_EQ), (9, 9)), 100, cv2.CMP_GT)
        _, _, sizes, middles = cv2.connectedComponentsWithStats(solid)
        found = [(x / WIDTH, y / HEIGHT) for (x, y), size in zip(middles[1:], sizes[1:, cv2.CC_STAT_AREA])
                 if SMALLEST < size < WIDTH * HEIGHT / 3]
        before, people = people, named(found[:64], people, 64 * frames % 2**30)
        for visitor in before.keys() | people.keys():
            sender.sendto(message(visitor, *people.get(visitor, ())), ("127.0.0.1", port))
        if not source.isdigit():
            time.sleep(max(0, began + frames / rate - time.monotonic()))
