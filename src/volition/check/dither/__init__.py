"""Search a brain for choices that trade places. The findings are in `rules/dithering`."""
