#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
cd "$(dirname "$0")"
[ -f requirements.txt ] || cd /autograder/source

python=python3
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  python=python3.11
fi
if ! "$python" -c 'import ensurepip'; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$python" "$python-venv" libseccomp2
fi
"$python" -m venv ../venv
../venv/bin/python -m pip install --quiet -r requirements.txt
