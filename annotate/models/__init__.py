from annotate.models.activity import Activity, Strike
from annotate.models.items import Event, Import, Item, UnfinishedRelease
from annotate.models.people import ApiToken, Departure, Invite, Member, Role, Ticket, User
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
    "Departure",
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
    "UnfinishedRelease",
    "User",
    "Vote",
    "VoteChange",
    "Written",
]
