from django.urls import include, path

from tercet import views

urlpatterns = [
    path("healthz", views.health),
    path("api/v1/", include("annotate.api.urls")),
    path("", include("annotate.urls")),
    path("", include("adjudicate.urls")),
    path("", include("evaluation.urls")),
]
