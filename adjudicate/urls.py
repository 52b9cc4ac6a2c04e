from django.urls import include, path

from adjudicate.views import dashboard, exports, items, releases

_project = [
    path("", dashboard.dashboard, name="project"),
    path("items/", items.browse, name="items"),
    path("items/<int:number>/", items.show, name="item"),
    path("releases/", releases.releases, name="releases"),
    path("releases/<int:number>/", releases.release, name="release"),
    path("export/", exports.choose, name="export"),
    path("export/<int:pk>/", exports.exported, name="exported"),
    path("gold.csv", exports.gold_csv, name="gold-csv"),
]

urlpatterns = [path("projects/<slug:slug>/", include(_project))]
