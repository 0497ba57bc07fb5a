FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --create-home coi \
    && install --directory --owner coi --mode 700 /data

USER coi
ENV COI_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
CMD ["coi", "serve", "--host", "0.0.0.0"]
