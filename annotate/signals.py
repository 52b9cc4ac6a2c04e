from django.dispatch import Signal

voted = Signal()  # with `project` and the locked, recounted `item`, inside the vote's transaction
imported = Signal()  # with `project`, once the items are visible
left = Signal()  # with `project` and the `names` that must go, inside the transaction
