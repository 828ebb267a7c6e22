"""Who has a screen open."""

from hex_tui.club.guests import Guest, News


class Online(list[Guest]):
    """In the order in which they came."""

    def connections_of(self, member: int | None) -> list[Guest]:
        return [guest for guest in self if guest.member and guest.member.id == member]

    def tell(self, claim: str, news: News) -> None:
        for guest in self:
            if guest.holds(claim):
                guest.news.send(news)
