"""From the notebooks to a site, a PDF and slide decks, by way of one HTML form of each page."""
