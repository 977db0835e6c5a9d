"""What both ends of a call share: channels, and errors."""
