import random

import pymupdf
import pytest

from parseval_tui.pages import PageError
from parseval_tui.pages.marks import MARK_COLOURS, Mark
from parseval_tui.pages.raster import Raster
from parseval_tui.pages.render import crop_png, page_image
from parseval_tui.pages.text import page_count
from tests.pages.samples import INVOICE, pixels, write_pdf, write_scan


def test_page_image_has_the_pixels_that_pymupdf_draws(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", INVOICE, rotation=90)
    image = page_image(path, 1, dpi=144)
    assert (image.media_type, image.width, image.height) == ("image/png", 1600, 1200)
    assert pixels(image.data).samples == pymupdf.open(path)[0].get_pixmap(dpi=144).samples


def test_huge_page_is_drawn_within_the_longest_side(tmp_path):
    image = page_image(write_pdf(tmp_path / "a.pdf", INVOICE, size=(14400, 7200)), 1, 300, 1000)
    assert (image.width, image.height) == (1000, 500)


def test_image_file_keeps_its_resolution(tmp_path):
    image = page_image(write_scan(tmp_path / "a.jpg"), 1, dpi=72)
    assert (image.width, image.height) == (1500, 2000)


def test_photograph_shrinks_until_it_fits(tmp_path):
    path = tmp_path / "noise.png"
    path.write_bytes(Raster(900, 600, random.Random(1).randbytes(900 * 600 * 3)).png())
    image = page_image(path, 1, max_bytes=100_000)
    assert len(image.data) <= 100_000
    assert (image.media_type, image.data[:2]) == ("image/jpeg", b"\xff\xd8")
    assert (pixels(image.data).width, pixels(image.data).height) == (image.width, image.height)
    with pytest.raises(PageError, match="does not fit in 10 bytes"):
        page_image(path, 1, max_bytes=10)


def test_tiff_has_pages_and_a_photo_is_turned_by_its_tag(tmp_path):
    pil = pytest.importorskip("PIL.Image", reason="Pillow writes these samples")
    picture, exif = pil.new("RGB", (300, 200), "white"), pil.Exif()
    picture.save(tmp_path / "a.tif", save_all=True, append_images=[picture.resize((50, 60))])
    exif[274] = 6
    picture.save(tmp_path / "a.jpg", exif=exif)
    assert page_count(tmp_path / "a.tif") == 2
    images = page_image(tmp_path / "a.tif", 2), page_image(tmp_path / "a.jpg", 1)
    assert [(image.width, image.height) for image in images] == [(50, 60), (200, 300)]


def test_gold_is_framed_solid_and_the_output_dashed(tmp_path):
    box = (120, 120, 180, 140)
    path = write_pdf(tmp_path / "a.pdf", [])
    png = crop_png(path, 1, (100, 100, 200, 160), [Mark(box), Mark(box, "output")], dpi=72)
    crop = pixels(png)
    assert (crop.width, crop.height) == (100, 60)
    inner, outer = ({crop.pixel(x, y) for x in range(20, 80)} for y in (15, 12))
    assert inner == {MARK_COLOURS["gold"]}
    assert outer == {MARK_COLOURS["output"], (255, 255, 255)}


def test_box_on_an_image_is_in_pixels(tmp_path):
    crop = pixels(crop_png(write_scan(tmp_path / "a.png"), 1, (1100, 1720, 1300, 1770)))
    assert (crop.width, crop.height) == (200, 50)
    assert min(crop.samples) < 50


def test_box_off_the_page_is_refused(tmp_path):
    with pytest.raises(PageError, match="no part of page 1"):
        crop_png(write_pdf(tmp_path / "a.pdf", []), 1, (700, 10, 800, 20))


def test_turning_back_brings_the_right_column_to_the_top():
    assert Raster(2, 2, b"aaabbbcccddd").turned_back(1).samples == b"bbbdddaaaccc"


def test_a_poster_is_shrunk_to_nine_megapixels_for_a_model(tmp_path):
    with pymupdf.open() as document:
        document.new_page(width=2880, height=2880)
        document.save(tmp_path / "poster.pdf")
    image = page_image(tmp_path / "poster.pdf", 1)
    assert (image.width, image.height) == (3000, 3000)
