import numpy as np
import webp

from parseval_tui.pages.render import WHOLE_PAGE, page_image, page_raster


def test_a_webp_keeps_its_size_and_colours_and_is_white_where_it_is_clear(tmp_path):
    pixels = np.zeros((20, 40, 4), dtype=np.uint8)
    pixels[:, :20] = (200, 0, 0, 255)
    path = tmp_path / "scan.webp"
    webp.imwrite(str(path), pixels, lossless=True)
    image = page_image(path, 1)
    assert (image.width, image.height) == (40, 20)
    samples = page_raster(path, 1, WHOLE_PAGE, 40, 20).samples
    assert (samples[:3], samples[-3:]) == (bytes([200, 0, 0]), bytes([255] * 3))
