from django.urls import path

from adjudicate.api import exports, items, releases

urlpatterns = [
    path("items/", items.Items.as_view()),
    path("stats/", items.Stats.as_view()),
    path("releases/", releases.Releases.as_view()),
    path("releases/<int:number>/", releases.OneRelease.as_view()),
    path("exports/", exports.Exports.as_view()),
    path("exports/<int:pk>/", exports.Download.as_view(), name="api-download"),
]
