from django.dispatch import Signal

# Sent with `project` and `release` before an export. A receiver answers with more of a Dataset's fields.
gathering = Signal()
