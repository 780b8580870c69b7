# The grader, for macOS and Windows: see docs/instructor.md.
# The image holds the answers. Never publish it, and never give it to students.
FROM python:3.12-slim-bookworm

# Debian removes old versions from its archive, so a pinned one would stop the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

# Mounted and not copied, so that the only answers in the image are those that the sandbox hides.
RUN --mount=target=/project \
    pip install --no-cache-dir --constraint /project/requirements.txt /project

WORKDIR /data
ENTRYPOINT ["lowrank"]
CMD ["--help"]
