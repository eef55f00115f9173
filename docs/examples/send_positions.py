"""A pretend tracker: twelve dancers in two rings. Usage: python3 send_positions.py PORT [SECONDS]"""

import math
import socket
import struct
import sys
import time


def padded(text: str) -> bytes:
    """An OSC string ends in a zero, and fills a multiple of four bytes."""
    data = text.encode()
    return data + bytes(4 - len(data) % 4)


def sighting(name: str, x: float, y: float) -> bytes:
    return padded("/flocksong/track") + padded(",sff") + padded(name) + struct.pack(">ff", x, y)


port = int(sys.argv[1])
seconds = float(sys.argv[2]) if len(sys.argv) > 2 else 60
with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
    for frame in range(int(25 * seconds)):
        for dancer in range(12):
            turn = 1 if dancer < 6 else -1
            angle = turn * (0.02 * frame + 0.25 * dancer)
            x, y = turn * 1.5 + 2 * math.cos(angle), 2 * math.sin(angle)
            sender.sendto(sighting(f"dancer {dancer}", x, y), ("127.0.0.1", port))
        time.sleep(1 / 25)
