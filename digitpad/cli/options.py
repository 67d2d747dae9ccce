"""Options that several commands share."""

from typing import Annotated

from typer import Option

Data = Annotated[
    str, Option(metavar="D", help="mnist16, mnist, optdigits, semeion, mine, or a path.")
]
Limit = Annotated[int | None, Option(metavar="N", help="Use at most N training samples.")]
Prep = Annotated[
    str | None,
    Option(metavar="P", help="Preparation steps in order, such as deskew,pca:80; or none."),
]
Seed = Annotated[int, Option(metavar="S", help="The same seed gives the same result.")]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
