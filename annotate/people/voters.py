"""The names in imported files, and the members that they belong to."""

from django.db import transaction

from annotate.activity import record
from annotate.imported import voter_key
from annotate.items.counting import settle_items
from annotate.models import Member, Project, Vote
from annotate.people.members import lock_member, release_reservations
from annotate.people.setting_aside import recount_person
from tercet.base.text import counted, quote
from tercet.errors import TercetError


class ImportedVoters:
    """Finds the voter for each name in a file, adding those that are new."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._known = {voter_key(voter.name): voter for voter in project.members.filter(role="")}

    def id_for(self, name: str) -> int | None:
        if not name:
            return None
        key = voter_key(name)
        if key not in self._known:
            self._known[key] = self._project.members.create(name=name)
        return self._known[key].pk

    def linked(self) -> dict[str, int]:
        """The member behind each name that has one."""
        return {key: voter.same_as_id for key, voter in self._known.items() if voter.same_as_id}


@transaction.atomic
def link_voter(voter: Member, *, member: Member | None, by: Member | None = None) -> int:
    """Say that an imported voter is this member, or with None that they are nobody here.

    The member is no longer served the voter's items. Where they have labelled one already, that second
    vote stops counting and its slot reopens. Returns the number of such votes.
    """
    member = lock_member(member) if member else None
    voter = lock_member(voter)
    if voter.same_as:
        recount_person(voter.same_as)  # or a recount that waits would no longer reach this name
    recount_person(voter)
    their_items = Vote.objects.filter(voter=voter).values("item")
    if member and (member.set_aside or voter.set_aside):
        raise TercetError("The votes of one of the two are set aside. Put them back before linking.")
    if voter.same_as and voter.set_aside:
        raise TercetError(
            f"The votes of {quote(voter.same_as.name)} are set aside. Put them back before unlinking."
        )
    if member:
        others = member.imported_names.exclude(pk=voter.pk)
        shared = Vote.objects.filter(voter__in=others, item__in=their_items).count()
        if shared:
            raise TercetError(
                f"{quote(member.name)} is linked to another imported name, which voted beside "
                f"{quote(voter.name)} on {counted(shared, 'item')}. The two cannot be one person."
            )
    # On the items of the member that they were linked to before, a second vote may count again.
    people = [person for person in (member, voter.same_as) if person]
    second_votes = Vote.objects.filter(voter__in=people, item__in=their_items)
    doubled = second_votes.filter(voter=member).exclude(place=None).count() if member else 0
    voter.same_as = member
    voter.save(update_fields=["same_as"])
    settle_items(voter.project, list(set(second_votes.values_list("item", flat=True))))
    if member:
        release_reservations(member)
    record(by, "Linked an imported voter" if member else "Unlinked an imported voter", about=voter)
    return doubled
