"""An output's frames: their moments, their pixels, and their way to an encoder."""
