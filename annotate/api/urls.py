from django.urls import include, path

from annotate.api import docs, imports, invites, jobs, labelling, projects

_project = [
    path("", projects.OneProject.as_view()),
    path("next/", labelling.next_items, name="api-next"),
    path("imports/", imports.Imports.as_view()),
    path("imports/<int:pk>/", imports.OneImport.as_view()),
    path("invites/", invites.Invites.as_view()),
    path("invites/<int:pk>/", invites.OneInvite.as_view()),
    path("jobs/<int:pk>/", jobs.OneJob.as_view(), name="api-job"),
]

urlpatterns = [
    path("schema/", docs.schema, name="api-schema"),
    path("docs/", docs.page, name="api-docs"),
    path("token/", projects.OwnToken.as_view()),
    path("projects/", projects.Projects.as_view()),
    path("projects/<slug:slug>/", include(_project)),
    path("assignments/<str:id>/vote/", labelling.vote, name="api-vote"),
    path("assignments/<str:id>/skip/", labelling.skip, name="api-skip"),
    path("assignments/<str:id>/flag/", labelling.flag, name="api-flag"),
]
