import pymupdf


def write_pdf(path, text, *, scanned=False):
    path.parent.mkdir(exist_ok=True)
    with pymupdf.open() as document:
        page = document.new_page()
        page.insert_text((72, 72), text)
        if scanned:
            image = page.get_pixmap(dpi=72)
            document.delete_page(0)
            page = document.new_page()
            page.insert_image(page.rect, pixmap=image)
        document.save(path)
