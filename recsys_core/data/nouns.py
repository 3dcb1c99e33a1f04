"""What to call the users and items in sentences."""

from typing import NamedTuple

from recsys_core.data.samples import SAMPLES


class Words(NamedTuple):
    user: str = "user"
    item: str = "item"

    @classmethod
    def of_sample(cls, key: str | None) -> "Words":
        return cls(SAMPLES[key].user_noun, SAMPLES[key].item_noun) if key else cls()

    @property
    def users(self) -> str:
        return f"{self.user}s"

    @property
    def items(self) -> str:
        return f"{self.item}s"

    @property
    def an_item(self) -> str:
        return f"{'an' if self.item[0] in 'aeiou' else 'a'} {self.item}"


PLAIN_WORDS = Words()


def listed(names: list[str]) -> str:
    """ "A, B and C" """
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
