FROM python:3.13-slim

COPY pyproject.toml README.md /source/
COPY lsviz /source/lsviz
RUN python -m pip install --no-cache-dir --only-binary :all: /source \
    && useradd --create-home --uid 10001 lsviz

USER 10001
WORKDIR /home/lsviz
EXPOSE 8501
ENTRYPOINT ["lsviz", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
