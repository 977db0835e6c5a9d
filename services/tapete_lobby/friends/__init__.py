"""Who is whose friend, and what friends see of each other: offline, online, or playing what."""
