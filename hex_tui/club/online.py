"""Who has a screen open."""

from hex_tui.club.guests import Guest, News
from hex_tui.club.members import Member


class Online(list[Guest]):
    """In the order in which they came."""

    def connections_of(self, member: int | None) -> list[Guest]:
        return [guest for guest in self if guest.member and guest.member.id == member]

    def connections_of_person(self, member: Member) -> list[Guest]:
        return [guest for guest in self if guest.member_id in member.aliases]

    def tell(self, claim: str, news: News) -> None:
        for guest in self:
            if guest.holds(claim):
                guest.news.send(news)
