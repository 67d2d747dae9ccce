"""The Read page: numbers from pictures, checked and corrected from the keyboard."""
