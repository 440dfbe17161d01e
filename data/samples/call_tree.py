"""Turns an indented call tree into the frames and stacks of a synthetic export."""

import random
import re

import xctrace_xml as xml

Stack = tuple[xml.Value, ...]  # root first


class CallTree:
    """Each line is "place function [weight]", or "= name" to name the function it is under."""

    def __init__(self, text: str, places: dict[str, tuple[str, str]]) -> None:
        self.sites: dict[str, Stack] = {}
        self._weights: dict[Stack, int] = {}
        self._places = places
        self._binaries = sorted({binary for binary, _ in places.values()})
        self._frames: dict[tuple[str, str], xml.Value] = {}
        self._choices: dict[str, tuple[list[Stack], list[int]]] = {}

        stack: Stack = ()
        for indent, place, name, weight in re.findall(r'^( *)(\S+) (.+?)(?: (\d+))?$', text, re.M):
            stack = stack[:len(indent)]
            if place == '=':
                self.sites[name] = stack
            else:
                stack += (self._frame(place, name),)
                self._weights[stack] = int(weight or 0)

    def sample(self, activity: str, rng: random.Random) -> Stack:
        """A stack in the activity's function or below it, chosen by weight."""
        if activity not in self._choices:
            root = self.sites[activity]
            stacks = [stack for stack in self._weights if stack[:len(root)] == root]
            self._choices[activity] = stacks, [self._weights[stack] for stack in stacks]
        return rng.choices(*self._choices[activity])[0]

    def _frame(self, place: str, name: str) -> xml.Value:
        path, source = self._places[place]
        load_address = 0x1_0000_0000 + self._binaries.index(path) * 0x100_0000
        number = len(self._frames)
        frame = xml.frame(name, load_address + 0x4000 + number * 0x1c4,
                          xml.binary(path, load_address), source, 12 + number)
        return self._frames.setdefault((place, name), frame)
