from django.urls import path

from adjudicate.api import items, releases

urlpatterns = [
    path("items/", items.Items.as_view()),
    path("stats/", items.Stats.as_view()),
    path("releases/", releases.Releases.as_view()),
    path("releases/<int:number>/", releases.OneRelease.as_view()),
]
