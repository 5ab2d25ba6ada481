# Installs programs from conda-forge. Sourced by the other scripts here.
# shellcheck shell=bash

# Under root, PostgreSQL runs as nobody, who cannot enter root's home folder.
if [[ $EUID -eq 0 ]]; then
  postgresql_cache=/var/cache/winnow
else
  postgresql_cache=$cache
fi

# Exports the variable as the folder that holds the program, first installing its package at the prefix.
install_program() {
  local variable=$1 package=$2 program=$3 prefix=$4
  if [[ ! -x $prefix/bin/$program ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "$package is installed with micromamba, which is not on PATH." \
        "Install micromamba, or set $variable to the folder that holds $program." >&2
      exit 1
    fi
    micromamba create -y -p "$prefix" --override-channels -c conda-forge "$package"
  fi
  export "$variable=$prefix/bin"
}

install_postgresql() {
  install_program WINNOW_POSTGRESQL_BIN "postgresql=$1" postgres "$postgresql_cache/postgresql-$1"
}
