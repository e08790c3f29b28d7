# Flood fill of colors, through a variable that holds one row.
def paint(image, row, col, old, new):
    line = image[row]
    if line[col] != old:
        return
    line[col] = new
    if row > 0:
        paint(image, row - 1, col, old, new)
    if row + 1 < len(image):
        paint(image, row + 1, col, old, new)
    if col > 0:
        paint(image, row, col - 1, old, new)
    if col + 1 < len(line):
        paint(image, row, col + 1, old, new)


image = [list("RRGGB"), list("RGGBB"), list("RRRGB")]
paint(image, 0, 2, "G", "Y")
print(image)
