from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotate", "0005_derive_conditions")]
    operations = [
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(("ruling", None), ("review_holds", True), _connector="OR"), name="ruling_holds"
            ),
        ),
    ]
