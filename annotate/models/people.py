import secrets

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from annotate.imported import voter_key
from annotate.models.projects import Project


def new_secret() -> str:
    # No "-" or "_", at which a chat app may end a link and a command line may see an option.
    return secrets.token_hex(16)


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(name_key=User.key_for(username or ""))


class User(AbstractBaseUser):
    name = models.CharField(max_length=60, unique=True)
    name_key = models.CharField(max_length=200, unique=True)
    is_admin = models.BooleanField(default=False)  # leads every project

    USERNAME_FIELD = "name"
    objects = UserManager()

    @classmethod
    def key_for(cls, name: str) -> str:
        return voter_key(cls.normalize_username(name))


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    WRITER = "writer"
    REVIEWER = "reviewer"
    LEAD = "lead"


class Member(models.Model):
    """A person in a project. One who is only a name in an imported file has no user and no role."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="memberships")
    name = models.CharField(max_length=200)
    role = models.CharField(max_length=10, choices=Role, blank=True)
    active = models.BooleanField(default=True)
    set_aside = models.BooleanField(default=False)  # their votes count nowhere
    recount_asked = models.DateTimeField(null=True)  # until all their items have followed `set_aside`
    qualified = models.BooleanField(null=True)  # false once their tries are used up
    exempt = models.BooleanField(default=False)  # added for the API, and so asked for no consent or test
    same_as = models.ForeignKey("self", models.PROTECT, null=True, related_name="imported_names")
    cursor = models.BigIntegerField(default=0)  # the last queue position that they reached
    manual_read = models.PositiveIntegerField(null=True)
    joined = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("project", "user", name="one_role_in_a_project")]

    @property
    def tag(self) -> str:
        """Names the member in a browser, where another site may once have used the same address."""
        return f"{self.pk}-{self.joined.timestamp():.0f}"

    @property
    def sees_votes(self) -> bool:
        return self.role in (Role.LEAD, Role.REVIEWER)

    @property
    def may_vote(self) -> bool:
        if self.set_aside or not self.active or not self.role:
            return False
        if self.qualified is False and self.project.pass_mark:
            return False
        return self.project.leads_vote or not self.sees_votes

    @staticmethod
    def voting_in(project: Project) -> models.QuerySet["Member"]:
        """Those of whom `may_vote` is true."""
        members = project.members.filter(active=True, set_aside=False).exclude(role="")
        if project.pass_mark:
            members = members.exclude(qualified=False)
        if not project.leads_vote:
            members = members.exclude(role__in=[Role.LEAD, Role.REVIEWER])
        return members


class Departure(models.Model):
    """Says that a user voted in a project and left it. Nothing says which of its voters they were."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")


class Invite(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invites")
    # Kept as it is, unlike other secrets, because a lead comes back to copy the link again.
    secret = models.CharField(max_length=64, unique=True, default=new_secret)
    role = models.CharField(max_length=10, choices=Role)
    expires = models.DateTimeField()
    revoked = models.BooleanField(default=False)
    uses = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)


class Ticket(models.Model):
    """A link that works once: it resets a user's password or, with no user, creates the first lead."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.OneToOneField(User, models.CASCADE, null=True, related_name="+")
    issuer = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires = models.DateTimeField()


class ApiToken(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
