"""Downloads the published models, and checks graphrun on them."""
