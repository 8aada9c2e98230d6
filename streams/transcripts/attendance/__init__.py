"""Who was there besides the speakers: from chat files, attendee lists and attendance reports."""
