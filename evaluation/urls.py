from django.urls import include, path

from evaluation.views import leaderboard, probe_sets, probing, prompts, runs, starting

_project = [
    path("models/", leaderboard.latest, name="models"),
    path("prompts/", prompts.prompts, name="prompts"),
    path("releases/<int:number>/models/", leaderboard.leaderboard, name="leaderboard"),
    path("releases/<int:number>/models/new/", starting.new_run, name="new-run"),
    path("releases/<int:number>/models/upload/", starting.upload_predictions, name="upload-predictions"),
    path("releases/<int:number>/models/compare/", leaderboard.compare, name="compare"),
    path("runs/<int:pk>/", runs.show, name="run"),
]

_probe_set = [
    path("", probing.show, name="probe-set"),
    path("results.csv", probing.download_results, name="probe-results"),
    path("runs/<int:run>/", probing.change_run, name="probe-run"),
    path("<slug:task>.tsv", probing.download_task, name="probe-task"),
    path("<slug:task>.svg", probing.download_chart, name="probe-chart"),
    path("<slug:task>/volunteers/", probing.send_sample, name="probe-sample"),
]

urlpatterns = [
    path("projects/<slug:slug>/", include(_project)),
    path("probing/", probe_sets.sets, name="probing"),
    path("probing/<int:pk>/", include(_probe_set)),
]
