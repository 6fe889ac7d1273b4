"""One switch's description, while it is collected."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from .._base.findings import Finding
from .._base.names import join_names
from .declared import DeclaredSwitch
from .switch import Channel, PeerGroup, Port, RoutedInterface, Vni
from .text import plain

INCOMPLETE = "switch-file-incomplete"  # the switch needs the lines
WITHHELD = "switch-lines-withheld"  # they may be for another device

Place = tuple["int | None", str, "int | None"]  # a routed interface's VLAN, port and port channel


def place_of(interface: RoutedInterface) -> Place:
    return interface.vlan, interface.port, interface.channel


@dataclass
class Draft:
    declared: DeclaredSwitch
    findings: list[Finding]  # shared by all switches
    asn: int | None = None
    ports: dict[str, Port] = field(default_factory=dict)
    channels: dict[int, Channel] = field(default_factory=dict)
    vlans: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))  # each with its networks
    routed: dict[Place, RoutedInterface] = field(default_factory=dict)
    groups: list[PeerGroup] = field(default_factory=list)
    vnis: set[Vni] = field(default_factory=set)
    _notes: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # each with what it is about

    @property
    def name(self) -> str:
        return self.declared.name

    def note(self, text: str, subject: str = "") -> None:
        self._notes[text].add(subject)

    def withhold(self, what: str, fix: str, subject: str = "", node: str = "", code: str = INCOMPLETE) -> None:
        """Say in the file and in the result that lines are missing."""
        self.note(f"NOT WRITTEN: {what}. {fix}", subject)
        self.findings.append(Finding(code, f"Not written for {self.name}: {what}", fix, node, subject))

    @property
    def notes(self) -> tuple[str, ...]:
        notes = []
        for text, subjects in sorted(self._notes.items()):
            about = join_names(subjects - {""}, limit=len(subjects))
            notes.append(plain(f"{text} ({about})" if about else text))
        return tuple(notes)
