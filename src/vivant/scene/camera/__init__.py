"""What a camera gives a scene: its picture, and visitors. All of it runs in a page too."""
