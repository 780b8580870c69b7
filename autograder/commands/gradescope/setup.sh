#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
cd "$(dirname "$0")"
[ -f requirements.txt ] || cd /autograder/source
export DEBIAN_FRONTEND=noninteractive
python=$(cat python.txt)

is_released() {
  "$python" -c 'import sys; sys.exit(sys.version_info.releaselevel != "final")'
}

apt-get update -qq
if ! is_released; then
  # Ubuntu 22.04 has only Python 3.10 and 3.11.0rc1. This archive has the released versions.
  apt-get install -y -qq software-properties-common gpg-agent
  add-apt-repository -y ppa:deadsnakes/ppa
fi
apt-get install -y -qq "$python" "$python-venv" libseccomp2
if ! is_released; then
  echo "No released $python could be installed. Choose an Ubuntu base image that has it." >&2
  exit 1
fi

"$python" -m venv ../venv
../venv/bin/python -m pip install --quiet --no-deps -r requirements.txt
[ ! -s unpinned.txt ] || ../venv/bin/python -m pip install --quiet -c requirements.txt -r unpinned.txt
# A broken installation is to fail here, and not on a student's work.
PYTHONPATH=packages ../venv/bin/python -c 'import autograder.commands.gradescope.container'
