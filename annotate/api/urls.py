from django.urls import path

from annotate.api import labelling

urlpatterns = [
    path("projects/<slug:slug>/next/", labelling.next_items, name="api-next"),
    path("assignments/<str:token>/vote/", labelling.vote, name="api-vote"),
    path("assignments/<str:token>/skip/", labelling.skip, name="api-skip"),
    path("assignments/<str:token>/flag/", labelling.flag, name="api-flag"),
]
