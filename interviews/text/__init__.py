"""Reading, changing and measuring transcripts. Nothing here knows Django.

A transcript is one string, with its speakers' labels and times in it. Offsets count code points.
"""
