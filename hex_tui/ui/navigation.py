"""What a screen asks of the app. Places that need no details are actions, such as `app.learn`."""

from dataclasses import dataclass

from textual.message import Message

from hex_tui.records.tree import Record
from hex_tui.storage.library import SavedGame


@dataclass
class PlayGame(Message):
    record: Record
    news: str = ""


@dataclass
class ResumeGame(Message):
    game: SavedGame


@dataclass
class StudyGame(Message):
    record: Record
    analyse: bool = False


@dataclass
class OpenPasted(Message):
    text: str
