from tests.club.harness import club  # noqa: F401
