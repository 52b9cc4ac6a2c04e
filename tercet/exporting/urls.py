from django.urls import include, path

from tercet.exporting import api, views

_pages = [
    path("export/", views.choose, name="export"),
    path("export/<int:pk>/", views.exported, name="exported"),
    path("gold.csv", views.gold_csv, name="gold-csv"),
]
_routes = [
    path("exports/", api.Exports.as_view()),
    path("exports/<int:pk>/", api.Download.as_view(), name="api-download"),
]

urlpatterns = [
    path("projects/<slug:slug>/", include(_pages)),
    path("api/v1/projects/<slug:slug>/", include(_routes)),
]
