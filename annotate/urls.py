from django.urls import include, path

from annotate.views import accounts, imports, jobs, labelling, manual, people, projects

_project = [
    path("label/", labelling.label, name="label"),
    path("manual/", manual.read_manual, name="manual"),
    path("manual/edit/", manual.edit_manual, name="edit-manual"),
    path("import/", imports.upload, name="upload"),
    path("import/<slug:token>/", imports.preview, name="preview"),
    path("imports/<int:pk>/undo/", imports.undo, name="undo-import"),
    path("jobs/<int:pk>/", jobs.watch, name="job"),
    path("people/", people.people, name="people"),
    path("people/programs/", people.add_program, name="add-program"),
    path("people/<int:pk>/", people.change_member, name="change-member"),
    path("people/<int:pk>/link/", people.link, name="link-voter"),
    path("people/<int:pk>/aside/", people.set_aside, name="set-aside"),
    path("invites/<int:pk>/revoke/", people.revoke_invite, name="revoke-invite"),
    path("settings/", projects.project_settings, name="settings"),
]

urlpatterns = [
    path("", projects.home, name="home"),
    path("login/", accounts.log_in, name="login"),
    path("logout/", accounts.log_out, name="logout"),
    path("password/", accounts.change_password, name="change-password"),
    path("setup/<str:secret>/", accounts.setup, name="setup"),
    path("reset/<str:secret>/", accounts.reset_password, name="reset-password"),
    path("join/<str:secret>/", accounts.join, name="join"),
    path("new/", projects.new_project, name="new-project"),
    path("projects/<slug:slug>/", include(_project)),
]
