"""Rebuilds the sample table: python -m tests.reading.documents.tables.make_sample_table"""

import cv2
import numpy as np
from PIL import Image

from digitpad.core.folders import bundled
from tests.reading.documents.tables.paper_tables import photographed, written_sheet
from tests.reading.documents.tables.table_layouts import MARK, Layout

RAIN = Layout(
    [
        ["12.4", "9.8", "14.1", "7.5", "11.0"],
        ["3.6", "2.9", "5.2", MARK, "4.7"],
        ["", "0.8", "1.5", "", "0.6"],
        ["27.3", "31.6", "24.9", "19.2", "28.4"],
        ["8.5", "6.7", "9.3", "5.8", "7.9"],
        ["16.2", "18.4", "13.7", "12.6", "15.3"],
        ["68.0", "70.2", "68.7", "45.1", "67.9"],
    ],
    headings=("Day", "School", "Harbour", "Orchard", "Mill", "Quarry"),
    labels=("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Total"),
    padding=2.2,
)
SMUDGED = 4, 3  # the cell that a drop of rain fell on


def sample():
    rng = np.random.default_rng(3)
    sheet = written_sheet([RAIN], rng, 30, title="Rainfall in millimetres, week 12")
    x, y = sheet.middles[0][SMUDGED].astype(int)
    drop = cv2.circle(np.zeros(sheet.pixels.shape, np.float32), (x - 4, y), 21, 1, -1)
    drop = cv2.GaussianBlur(drop, (0, 0), 3)
    sheet.pixels[:] = sheet.pixels * (1 - drop) + cv2.GaussianBlur(sheet.pixels, (0, 0), 9) * drop
    grey = photographed(sheet, np.random.default_rng(5)).pixels[110:1090, 170:1570]
    grey = cv2.resize(grey, None, fx=0.85, fy=0.85, interpolation=cv2.INTER_AREA)
    return Image.fromarray(np.uint8((grey[..., None] * [1.08, 1.05, 0.98]).clip(0, 255)))


if __name__ == "__main__":
    sample().save(bundled("resources/samples") / "table.jpg", quality=55)
