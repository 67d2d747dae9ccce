"""The window: the only package that imports Qt."""

import PySide6.QtWidgets  # noqa: F401  # before pyqtgraph, which takes whichever Qt is loaded
