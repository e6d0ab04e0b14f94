#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. The system's python3 is left as it is.
set -euo pipefail
umask 022
root=$(cd "$(dirname "$0")/.." && pwd)
[ -f "$root/source/terms.json" ] || root=/autograder
cd "$root/source"

if ! python3 -m pip --version >/dev/null 2>&1 || ! /sbin/ldconfig -p | grep libseccomp.so.2 >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3-pip libseccomp2
fi

# Students' code runs as another user, so Python cannot live in root's home.
export UV_PYTHON_INSTALL_DIR="$root/runtime/python" UV_NO_CACHE=1
python3 -m pip install --quiet --no-cache-dir --target "$root/runtime/uv" 'uv>=0.8,<1'
"$root/runtime/uv/bin/uv" venv --quiet --python @@python "$root/runtime/venv"
"$root/runtime/uv/bin/uv" pip install --quiet --compile-bytecode --python "$root/runtime/venv" -r requirements.txt

# The model answers must earn full marks here, or the build fails before any student meets it.
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
chmod 755 "$trial"
cp -R "$root/source" "$trial/source"
ln -s "$root/runtime" "$trial/runtime"
mkdir "$trial/submission"
cp worked.ipynb "$trial/submission"
bash "$trial/source/run_autograder"
if grep '"status": "failed"' "$trial/results/results.json" >/dev/null; then
    cat "$trial/results/results.json"
    echo "The model answers do not earn full marks in this image." >&2
    exit 1
fi
echo "The model answers earn full marks."
