FROM python:3.12-slim

# The site needs only "server". A worker that scores and probes needs "models,parsing".
ARG EXTRAS=server
COPY . /source
RUN --mount=type=cache,target=/root/.cache/pip pip install "/source[${EXTRAS}]" \
    && case "${EXTRAS}" in *parsing*) python -m spacy download en_core_web_sm ;; esac \
    && useradd --uid 1000 --create-home tercet \
    && install --directory --owner tercet --mode 700 /data /models

USER tercet
WORKDIR /home/tercet
ENV TERCET_DATA_DIR=/data HF_HOME=/models PYTHONUNBUFFERED=1 GUNICORN_CMD_ARGS="--bind 0.0.0.0:8000"
EXPOSE 8000
CMD ["gunicorn", "--config", "python:tercet.gunicorn"]
