# The grader on Linux, for instructors on macOS and Windows. See docs/docker.md.
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends git libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

COPY . /tmp/source
RUN python -m venv /opt/grader \
    && /opt/grader/bin/pip install --no-cache-dir /tmp/source \
    && rm -rf /tmp/source

ENV PATH=/opt/grader/bin:$PATH
# Matplotlib builds its font list now, and not at the start of every run.
RUN python -c "import matplotlib.pyplot"

# The mounted folder belongs to the host's user, which git would otherwise refuse.
RUN git config --system safe.directory /course
WORKDIR /course
ENTRYPOINT ["grader"]
CMD ["--help"]
