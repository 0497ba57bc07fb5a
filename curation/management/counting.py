from argparse import ArgumentParser


def add_counting_arguments(parser: ArgumentParser) -> None:
    """Which ties a command counts, and for which organisation."""
    parser.add_argument("--definition", default="", metavar="KEY", help="of a tie, such as industry_tie")
    parser.add_argument(
        "--roll-up",
        nargs="?",
        const="today",
        choices=["today", "publication"],
        help="count organisations as their parents: today's (the default), or those at publication",
    )
