"""What every layer needs: errors, settings, progress, folders and safe files."""
