"""Parts for scenes, on the public API alone: fish, steering, trails, landscapes and more."""
