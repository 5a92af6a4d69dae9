#!/usr/bin/env bash
# Installs whichever of the tests' programs are missing. `install.sh conda` stops after those from conda-forge,
# and `install.sh bench` adds only the benchmark's etcd.
# Everything goes into .tools, except Chromium, which needs its system libraries.
set -euo pipefail
cd "$(dirname "$0")/../../.."
tools=$PWD/.tools
PATH=$tools/env/bin:$tools/debian/usr/bin:$PATH
missing=()

have() { command -v "$1" >/dev/null; }

# from_conda FOLDER NAME=VERSION...
from_conda() {
  local prefix=$tools/$1 pin installer verb=create complete=true
  shift
  for pin in "$@"; do
    compgen -G "$prefix/conda-meta/${pin/=/-}-*.json" >/dev/null || complete=false
  done
  if $complete; then return; fi
  if [[ -d $prefix/conda-meta ]]; then verb=install; fi
  for installer in micromamba mamba conda; do
    if have $installer; then
      echo "Installing $* into $prefix"
      $installer $verb --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
      return
    fi
  done
  missing+=("micromamba, mamba or conda, to run: micromamba $verb -p $prefix -c conda-forge $*")
}

# Only root can refresh apt's lists; anyone else uses them as they are.
refreshed=false
refresh_apt() {
  if ! $refreshed && ((EUID == 0)); then apt-get update -qq || true; fi
  refreshed=true
}

# from_debian PROGRAM PACKAGE... unpacks the first package that has the program. Installing it would start a daemon.
from_debian() {
  local program=$1 package download
  shift
  if have "$program"; then return; fi
  if have apt-get; then
    refresh_apt
    mkdir -p "$tools/debian"
    for package in "$@"; do
      download=$(mktemp -d)
      if (cd "$download" && apt-get download -qq "$package" 2>/dev/null) && compgen -G "$download/*.deb" >/dev/null; then
        echo "Unpacking $package into $tools/debian"
        dpkg -x "$download"/*.deb "$tools/debian"
      fi
      rm -rf "$download"
      if have "$program"; then return; fi
    done
  fi
  missing+=("$program, on PATH under that name (Debian's package ${*: -1})")
}

browser() {
  if have chromium; then return; fi
  if have apt-get && ((EUID == 0)); then
    refresh_apt
    echo "Installing chromium"
    if DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends chromium >/dev/null; then return; fi
  fi
  missing+=("chromium, on PATH under that name (on Debian: sudo apt-get install chromium)")
}

# conda-forge has no current etcd. It is built in a module of its own, to keep its dependencies out of the product's.
current_etcd() {
  local version=v3.6.17 module=go.etcd.io/etcd/server/v3 source
  if [[ -x $tools/etcd/etcd-$version ]]; then return; fi
  echo "Building etcd $version into $tools/etcd"
  source=$(mktemp -d)
  (cd "$source" && go mod init etcd && go get $module@$version && go build -mod=mod -o "$tools/etcd/etcd-$version" $module)
  rm -rf "$source"
}

from_conda env kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 kubernetes-helm=4.2.0 seaweedfs=4.18 golangci-lint=2.12.2
if [[ ${1:-} == bench ]]; then
  current_etcd
elif [[ ${1:-} != conda ]]; then
  from_conda oldest kubernetes-server=1.29.4
  from_debian prometheus-pushgateway prometheus-pushgateway
  from_debian promtool promtool prometheus
  browser
fi

if ((${#missing[@]})); then
  echo "Install these and try again, or run \`go test -short ./...\`, which needs only Go:" >&2
  printf '  - %s\n' "${missing[@]}" >&2
  exit 1
fi
