"""A pretend tracker: three visitors stroll about, reported as TUIO 1.1 cursors on loopback."""

import itertools
import math
import sys
import time
from contextlib import suppress

from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import build_msg
from pythonosc.udp_client import UDPClient

RATE, VISITORS = 30, [1, 2, 3]
client = UDPClient("127.0.0.1", int(sys.argv[1]))

with suppress(KeyboardInterrupt):
    for frame in itertools.count(1):
        messages = [["alive", *VISITORS]]
        for who in VISITORS:
            x = 0.5 + 0.32 * math.sin(0.5 * frame / RATE + 2.1 * who)
            y = 0.5 + 0.28 * math.sin(0.7 * frame / RATE + 4.0 * who)
            messages.append(["set", who, x, y, 0.0, 0.0, 0.0])
        bundle = OscBundleBuilder(IMMEDIATELY)
        for message in [*messages, ["fseq", frame]]:
            bundle.add_content(build_msg("/tuio/2Dcur", message))
        client.send(bundle.build())
        time.sleep(1 / RATE)
