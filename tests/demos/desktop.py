"""The two things that a desktop does and xdotool cannot: set the display's DPI, and drop a file on a window."""

import ctypes
import select
from ctypes import byref, c_char_p, c_int, c_long, c_void_p

from demo_driver import PATIENCE

STRING, SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 31, 30, 31, 33
# An XEvent is 24 longs, and on a 64-bit machine each field that is used here has a long to itself.
Event = c_long * 24


class Desktop:
    def __init__(self, display):
        self.xlib = ctypes.CDLL("libX11.so.6")
        self.xlib.XOpenDisplay.restype = c_void_p
        self.display = c_void_p(self.xlib.XOpenDisplay(display.encode()))
        assert self.display
        self.root = self.call("XDefaultRootWindow")

    def call(self, name, *arguments):
        function = getattr(self.xlib, name)
        function.restype = c_int  # Identifiers and atoms have 29 bits.
        return function(self.display, *[c_long(a) if isinstance(a, int) else a for a in arguments])

    def atom(self, name):
        return self.call("XInternAtom", c_char_p(name.encode()), 0)

    def put(self, window, name, kind, text):
        self.call("XChangeProperty", window, name, kind, 8, 0, c_char_p(text.encode()), len(text.encode()))
        self.call("XSync", 0)

    def send(self, window, kind, *fields):
        self.call("XSendEvent", window, 0, 0, byref(Event(kind, 0, 0, 0, window, *fields)))
        self.call("XSync", 0)

    def set_dpi(self, dpi):
        self.put(self.root, self.atom("RESOURCE_MANAGER"), STRING, f"Xft.dpi: {dpi}\n")

    def drop(self, window, path):
        """Plays the source's part in the XDND protocol."""
        source = self.call("XCreateSimpleWindow", self.root, 0, 0, 1, 1, 0, 0, 0)
        selection, uris = self.atom("XdndSelection"), self.atom("text/uri-list")
        self.call("XSetSelectionOwner", selection, source, 0)
        self.send(window, CLIENT_MESSAGE, self.atom("XdndEnter"), 32, source, 5 << 24, uris)
        self.send(window, CLIENT_MESSAGE, self.atom("XdndDrop"), 32, source)
        event = Event()
        while event[0] & 0x7F != SELECTION_REQUEST:
            if self.call("XPending"):
                self.call("XNextEvent", byref(event))
            else:
                assert select.select([self.call("XConnectionNumber")], [], [], PATIENCE)[0]
        self.put(window, event[8], uris, path.as_uri() + "\r\n")
        self.send(window, SELECTION_NOTIFY, selection, uris, event[8], event[9])
