from django.urls import include, path

from adjudicate.views import dashboard, exports, items

_project = [
    path("", dashboard.dashboard, name="project"),
    path("items/", items.browse, name="items"),
    path("items/<int:number>/", items.show, name="item"),
    path("gold.csv", exports.gold_csv, name="gold-csv"),
]

urlpatterns = [path("projects/<slug:slug>/", include(_project))]
