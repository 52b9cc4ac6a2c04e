from django.urls import include, path

from adjudicate.views import audit, dashboard, items, releases, review

_project = [
    path("", dashboard.front_page, name="project"),
    path("items/", items.browse, name="items"),
    path("items/<int:number>/", items.show, name="item"),
    path("items/<int:number>/review/", review.act, name="act"),
    path("items/<int:number>/correct/", review.correct, name="correct"),
    path("review/", review.queue, name="review"),
    path("audit/", audit.audit, name="audit"),
    path("charts/<slug:name>.svg", dashboard.chart, name="chart"),
    path("figures.json", dashboard.figures, name="figures"),
    path("releases/", releases.releases, name="releases"),
    path("releases/<int:number>/", releases.release, name="release"),
]

urlpatterns = [
    path("overview/", dashboard.overview, name="overview"),
    path("projects/<slug:slug>/", include(_project)),
]
