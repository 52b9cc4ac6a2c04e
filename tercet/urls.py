from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, re_path
from django.views.i18n import set_language

from tercet import views

handler400 = views.bad_request
handler500 = views.server_error

urlpatterns = [
    path("healthz", views.health),
    path("language/", login_not_required(set_language), name="set_language"),
    path("api/v1/", include("annotate.api.urls")),
    path("api/v1/projects/<slug:slug>/", include("adjudicate.api.urls")),
    path("api/v1/projects/<slug:slug>/", include("evaluation.api.urls")),
    path("", include("tercet.exporting.urls")),
    re_path(r"^api/", views.no_such_route),
    path("", include("annotate.urls")),
    path("", include("adjudicate.urls")),
    path("", include("evaluation.urls")),
]
