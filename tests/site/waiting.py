import time

from curation.models import Job


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


def wait_for_job(job, **state):
    return wait_until(lambda: Job.objects.filter(pk=job.pk, **state).first())
