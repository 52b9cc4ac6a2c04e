from annotate.models.activity import Activity, Strike
from annotate.models.items import Event, Import, Item
from annotate.models.people import ApiToken, Invite, Member, Role, Ticket, User
from annotate.models.projects import ManualVersion, Project
from annotate.models.training import Attempt, Consent, Exercise
from annotate.models.votes import Assignment, Slot, Vote, VoteChange
from annotate.models.writing import Premise, Written

__all__ = [
    "Activity",
    "ApiToken",
    "Assignment",
    "Attempt",
    "Consent",
    "Event",
    "Exercise",
    "Import",
    "Invite",
    "Item",
    "ManualVersion",
    "Member",
    "Premise",
    "Project",
    "Role",
    "Slot",
    "Strike",
    "Ticket",
    "User",
    "Vote",
    "VoteChange",
    "Written",
]
