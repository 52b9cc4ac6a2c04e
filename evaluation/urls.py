from django.urls import include, path

from evaluation.views import leaderboard, prompts, runs, starting

_project = [
    path("models/", leaderboard.latest, name="models"),
    path("prompts/", prompts.prompts, name="prompts"),
    path("releases/<int:number>/models/", leaderboard.leaderboard, name="leaderboard"),
    path("releases/<int:number>/models/new/", starting.new_run, name="new-run"),
    path("releases/<int:number>/models/upload/", starting.upload_predictions, name="upload-predictions"),
    path("releases/<int:number>/models/compare/", leaderboard.compare, name="compare"),
    path("runs/<int:pk>/", runs.show, name="run"),
]

urlpatterns = [path("projects/<slug:slug>/", include(_project))]
