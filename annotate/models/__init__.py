from annotate.models.items import Event, Import, Item
from annotate.models.people import ApiToken, Invite, Member, Role, Ticket, User
from annotate.models.projects import ManualVersion, Project
from annotate.models.votes import Assignment, Slot, Vote, VoteChange

__all__ = [
    "ApiToken",
    "Assignment",
    "Event",
    "Import",
    "Invite",
    "Item",
    "ManualVersion",
    "Member",
    "Project",
    "Role",
    "Slot",
    "Ticket",
    "User",
    "Vote",
    "VoteChange",
]
