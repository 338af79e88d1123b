"""Input checks, speed tricks and printing. The statistics can be read without them."""
