from django.db import models

from curation.models.people import User


class Upload(models.Model):
    """Files between their preview and their import. They are in the database because a worker may share no disk."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class UploadedFile(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    name = models.CharField(max_length=255)
    content = models.BinaryField()
