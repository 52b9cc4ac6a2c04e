from django.urls import path

from evaluation.api import runs

urlpatterns = [
    path("runs/", runs.Runs.as_view()),
    path("runs/<int:pk>/", runs.OneRun.as_view()),
    path("runs/<int:pk>/items/", runs.Answers.as_view()),
    path("predictions/", runs.Predictions.as_view()),
]
