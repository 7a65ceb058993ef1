"""A small PDF, made on the spot."""

import io

from matplotlib.figure import Figure


def make_pdf(text="A stand-in paper", height=0.9):
    figure, file = Figure(figsize=(8.5, 11)), io.BytesIO()
    figure.text(0.1, height, text, size=20)
    figure.savefig(file, format="pdf")
    return file.getvalue()
