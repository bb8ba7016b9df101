"""What the painters that use Skia share."""
