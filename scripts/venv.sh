# Sourced by the other scripts: enters the repository, and a virtual environment with the tools.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
mkdir -p "${CARGO_TARGET_DIR:=target}"
CARGO_TARGET_DIR=$(cd "$CARGO_TARGET_DIR" && pwd)
export CARGO_TARGET_DIR

venv=$CARGO_TARGET_DIR/${VENV_NAME:-venv}
[ -x "$venv/bin/python" ] || "${PYTHON:-python3}" -m venv "$venv"
source "$venv/bin/activate"
pip install --quiet --requirement scripts/requirements.txt

# Builds the package in a folder and installs it. Further arguments go to maturin.
install_wheel() {
  local wheels=$CARGO_TARGET_DIR/wheels-to-install
  rm -rf "$wheels"
  (cd "$1" && maturin build --quiet --out "$wheels" "${@:2}")
  pip install --quiet --force-reinstall --no-deps "$wheels"/*.whl
}

# The same for the tests' wheel, whose Python is generated first. `cargo test` builds the generator.
install_sample_wheel() {
  OPWRIGHT_REFRESH=1 "$CARGO_TARGET_DIR/debug/examples/sample_python"
  install_wheel codegen-tests/wheel "$@"
}
