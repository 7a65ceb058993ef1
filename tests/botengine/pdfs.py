"""PDFs with exactly the text that a test wants."""

_PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
_LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >> /ID [<01> <01>]"


def pdf_of(*pages, encrypted=False):
    """Each page is its text, or None for a picture alone."""
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for page in pages:
        lines = (page or "").replace("(", r"\(").replace(")", r"\)").split("\n")
        drawing = f"BT /F 9 Tf 12 TL 40 780 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET"
        drawing = _PICTURE if page is None else drawing
        objects.append(f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream")
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects)} 0 R "
            "/Resources << /Font << /F 3 0 R >> >> >>"
        )
    kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
    objects[1] = f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>"
    body, offsets = "%PDF-1.4\n", []
    for number, content in enumerate(objects, 1):
        offsets.append(f"{len(body):010} 00000 n \n")
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"<< /Size {len(objects) + 1} /Root 1 0 R {_LOCK if encrypted else ''} >>"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{''.join(offsets)}"
    return f"{body}{table}trailer\n{trailer}\nstartxref\n{len(body)}\n%%EOF\n".encode("latin-1")


PAPER = pdf_of(
    "Journal of Examples 1\nWarm Cups and Warm Hearts\nFirst A. Author1, Second Author2, and Third van Author1\n"
    "https://doi.org/10.5555/warm.1\nAbstract\nForty-two undergraduates took part. The study was preregistered.\n"
    "Warmth raised liking, t(40) = 2.10, p < .05. It raised giving too, F(1,",
    "Journal of Examples 2\n40) = 30.00, p < .001.\nThis research was supported by a grant from a foundation.\n"
    "The data are not publicly available.\nReferences\nOne, A. (1990). A book.\nTwo, B. (2001a). A paper.",
)
