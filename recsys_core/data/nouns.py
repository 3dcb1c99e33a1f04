"""What to call the users, the items and the rows in sentences."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    """Always our own words and never the file's text, so they are safe as Markdown. Plurals add an s."""

    user: str = "user"
    item: str = "item"
    row: str = "click"
    act: str = "choose"
    acted: str = "chose"

    @property
    def users(self) -> str:
        return f"{self.user}s"

    @property
    def items(self) -> str:
        return f"{self.item}s"

    @property
    def rows(self) -> str:
        return f"{self.row}s"

    @property
    def an_item(self) -> str:
        return f"{'an' if self.item[0] in 'aeiou' else 'a'} {self.item}"

    def for_ratings(self) -> "Words":
        return Words(self.user, self.item, "rating", "rate", "rated")


PLAIN_WORDS = Words()


def listed(names: list[str]) -> str:
    """ "A, B and C" """
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
