class Refused(Exception):
    """Bad input or a broken rule. The message is for the user: what is wrong, where, and what to do.

    Pages, the API, the socket, slow jobs and commands each show it in their own way.
    """
