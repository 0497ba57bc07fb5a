from django.apps import AppConfig
from django.db import models

from curation.lookups import Among, AmongTexts


class CurationConfig(AppConfig):
    name = "curation"

    def ready(self) -> None:
        models.IntegerField.register_lookup(Among)
        models.ForeignObject.register_lookup(Among)
        models.CharField.register_lookup(AmongTexts)
        models.TextField.register_lookup(AmongTexts)
