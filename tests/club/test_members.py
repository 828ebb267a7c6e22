import sqlite3

import asyncssh
import pytest

from hex_tui.cli import main
from hex_tui.club.errors import GuestRefused
from hex_tui.club.keys import fingerprint_of
from hex_tui.club.names import checked_player_name
from tests.club.harness import finish, game, member, open_club, play, wait


@pytest.mark.parametrize("name", ["अनिल", "สมศักดิ์", "李明", "محمد", "Zoë O'Neil-Díaz", "_x", "Иван"])
def test_names_in_any_script(name):
    assert checked_player_name(name) == name


@pytest.mark.parametrize(
    "name",
    ["", "-x", "[b]", "a\x1b", "a\u202e", "an\u034fn", "\u3164", "\u0430nn", "a" + "\u0301" * 9,
     "ann (guest)", "Computer L8", "x" * 25],
)  # fmt: skip
def test_names_that_could_deceive_or_steer_a_terminal(name):
    with pytest.raises(GuestRefused):
        checked_player_name(name)


@pytest.mark.parametrize(
    ("name", "other"),
    [("ann", "ANN"), ("ann", "ａｎｎ "), ("Straße", "STRASSE"), ("İpek", "ipek"), ("é", "E\u0301")],
)
async def test_the_first_key_owns_a_name_in_every_letter_case(club, name, other):
    owner = member(club, name)
    for key in (None, "SHA256:other"):
        with pytest.raises(GuestRefused, match="belongs to a member"):
            club.logins.log_in(other, key, "127.0.0.1")
    assert club.logins.log_in(other, owner.key, "127.0.0.1").name == name


async def test_a_further_key_works_and_listing_anothers_key_does_them_no_harm(club):
    ann, bob = member(club, "ann"), member(club, "bob")
    for key in ("SHA256:laptop", bob.key):
        club.members.add_key(ann.member, key)
    assert club.logins.log_in("ann", "SHA256:laptop", "::1").member.id == ann.member.id
    club.members.change(ann.member, is_banned=True)
    assert club.logins.log_in("bob", bob.key, "::1").aliases == (bob.member.id,)
    with pytest.raises(GuestRefused, match="banned"):
        club.logins.log_in("fresh", "SHA256:laptop", "::1")


@pytest.mark.parametrize("kind", ["ssh-ed25519", "ecdsa-sha2-nistp256", "ssh-rsa"])
def test_a_fingerprint_is_the_one_that_ssh_computes(kind):
    key = asyncssh.generate_private_key(kind, comment="me@home")
    line = key.export_public_key().decode()
    assert fingerprint_of(f"\n{line}\r\n") == key.get_fingerprint()
    for text in (line[:60], line * 2, "", key.export_private_key().decode()):
        with pytest.raises(GuestRefused):
            fingerprint_of(text)


async def test_new_members_are_limited_by_address_and_by_key(club):
    for number in range(20):
        member(club, f"m{number}", "192.0.2.1")
    with pytest.raises(GuestRefused, match="address is at its limit of new members"):
        member(club, "late", "192.0.2.1")
    assert member(club, "m0", "192.0.2.1").member and member(club, "late", "192.0.2.2").member
    for number in range(5):
        member(club, f"k{number}", key="SHA256:one")
    with pytest.raises(GuestRefused, match="limit of names"):
        member(club, "k5", key="SHA256:one")


async def test_the_organisers_commands_reach_a_running_club(home, tmp_path, capsys):
    assert main(["club", "list"]) == 1 and "no club" in capsys.readouterr().err
    with open_club(home / "server") as club:
        ann, bob = member(club, "ann"), member(club, "bob")
        finish(club, ann, bob, "old")
        visits, dismissals = game(club, ann, bob), []
        for guest in (ann, bob):
            guest.dismissed.connect(dismissals.append)
        key = asyncssh.generate_private_key("ssh-ed25519")
        key.write_public_key(tmp_path / "new.pub")
        for command in ("rename ann Anna", "organiser anna", "key ANNA new.pub", "ban bob", "list"):
            assert main(["club", *command.split()]) == 0
        listing = capsys.readouterr().out.splitlines()
        assert listing[-2].startswith("Anna") and listing[-2].endswith("organiser")
        await wait(club, 0)
        assert dismissals == ["your key has been removed", "you are banned from this club"]
        assert visits[0].view.names == ("Anna", "bob")
        assert str(club.results.newest(1)[0]) == "Anna beat bob"
        assert [each.name for each in club.members.leaders()] == ["Anna"]
        assert club.logins.log_in("anna", key.get_fingerprint(), "::1").member.is_organiser
        assert main(["club", "unban", "bob"]) == 0
        await wait(club, 0)
        assert club.logins.log_in("bob", bob.key, "::1")
        for command in ("rename bob ANNA", "ban nobody", "key bob missing.pub", "backup no/where"):
            assert main(["club", *command.split()]) == 1
        assert main(["club"]) == 2


async def test_a_backup_of_a_running_club_is_a_whole_club(home, tmp_path):
    with open_club(home / "server") as club:
        play(game(club, member(club, "ann"), member(club, "bob")), "b1 a1")
        (tmp_path / "copy").mkdir()
        assert main(["club", "backup", "copy/club.sqlite3"]) == 0
        assert main(["club", "backup", str(club.store.database.path)]) == 1
        assert club.store.database.value("PRAGMA journal_mode") == "wal"
    assert [path.name for path in (tmp_path / "copy").iterdir()] == ["club.sqlite3"]
    with open_club(tmp_path / "copy") as club:
        assert club.tables.find("t").match.view.state.moves_played == 2


async def test_a_newer_or_damaged_database_is_left_alone(home, capsys):
    (home / "server").mkdir(parents=True)
    path = home / "server" / "club.sqlite3"
    sqlite3.connect(path).execute("PRAGMA user_version = 99").connection.close()
    assert main(["club", "list"]) == 1 and "newer" in capsys.readouterr().err
    path.write_text("not a database, but precious")
    assert main(["club", "list"]) == 1 and path.read_text().endswith("precious")
