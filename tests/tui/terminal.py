"""The console in a real pty, seen through a terminal emulator that answers queries."""

import os
import re
import sys
import time

import pexpect
import pyte

PATIENCE_S = 60

# Unless the console takes these replies out, they reach it as keys: a, f, r and more.
_REPLIES = {
    rb"\x1b\[0?c": b"\x1b[?62;4c",
    rb"\x1b\](1[01]);\?": b"\x1b]11;rgb:afaf/afaf/afaf\x1b\\",
    rb"\x1b\[>0?q": b"\x1bP>|xterm(390)\x1b\\",
}
_NOT_EMULATED = re.compile(rb"\x1b\[[<>=][\d;]*u|\x1b\[\?\d+\$p")
PICTURE = re.compile(rb"\x1b(?:P0;1q|_G|\]1337;)[^\x1b\x07]*(?:\x1b\\|\x07)")
_PART_OF_A_PICTURE = re.compile(rb"\x1b(?:[P_\]][^\x1b\x07]*\x1b?)?\Z")


class Terminal:
    def __init__(self, *arguments, size=(80, 24), answers=True, **variables):
        self.received = self._unfinished = b""
        self._replies = _REPLIES if answers else {}
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        environment = {**os.environ, "PYTHONUTF8": "1", **variables}
        self.process = pexpect.spawn(
            sys.executable, list(map(str, arguments)), dimensions=size[::-1], env=environment
        )
        self.process.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close(force=True)

    @property
    def text(self):
        return "\n".join(self._screen.display)

    def line(self, y):
        line = self._screen.buffer[y]
        return "".join(line[x].data for x in range(self._screen.columns))

    def send(self, keys):
        self.process.send(keys)

    def read(self, seconds):
        """Says whether anything came."""
        try:
            data = self.process.read_nonblocking(1 << 16, seconds)
        except pexpect.TIMEOUT:
            return False
        self.received += data
        data = PICTURE.sub(b"", self._unfinished + data)
        cut = part.start() if (part := _PART_OF_A_PICTURE.search(data)) else len(data)
        data, self._unfinished = data[:cut], data[cut:]
        self._stream.feed(_NOT_EMULATED.sub(b"", data))
        for query, reply in self._replies.items():
            for _ in re.findall(query, data):
                self.process.send(reply)
        return True

    def until(self, holds):
        deadline = time.monotonic() + PATIENCE_S
        while not holds():
            assert time.monotonic() < deadline, f"still waiting at:\n{self.text}"
            self.read(0.1)

    def shows(self, *parts):
        self.until(lambda: all(part in self.text for part in parts))

    def press_until(self, key, *parts):
        """For a key that counts only once the screen has been painted."""
        deadline = time.monotonic() + PATIENCE_S
        while not all(part in self.text for part in parts):
            assert time.monotonic() < deadline, f"still waiting at:\n{self.text}"
            if not self.read(0.5):
                self.send(key)

    def quit(self):
        self.send("q")
        self.process.expect(pexpect.EOF, PATIENCE_S)
        return self.process.wait()
