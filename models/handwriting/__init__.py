"""The handwriting that both recipes draw on: pen drawings, written forms and their distortion."""
