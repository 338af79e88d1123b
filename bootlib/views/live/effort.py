"""A slider for B whose range suits the size of the user's data."""

from bootlib.views.live import controls

AT_FIRST, AT_MOST = 10**7, 10**8  # rows drawn for one picture
FEWEST = 400  # resamples that a 95% interval needs


def affordable_B(rows: int) -> controls.Ladder:
    """The usual slider for a small sample. For a large one, it starts and stops lower."""

    def within(draws: int, usual: int) -> int:
        return min(usual, max(FEWEST, int(float(f"{draws / rows:.1g}"))))

    return controls.B(within(AT_FIRST, 10_000), within(AT_MOST, 1_000_000))
