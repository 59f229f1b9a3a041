#!/usr/bin/env bash
# packages.sh missing|install GROUP...: names or installs the Debian packages that are lacking.
# A package is known by a header, a command, a module or a file, so that a build from other sources counts too.
set -euo pipefail

# Group, package, what it provides. Any OpenBLAS will build, but `tuned` has the one to prefer.
PACKAGES='
build gcc cc
build libc6-dev stdio.h
build libcsv-dev csv.h
build libunistring-dev unicase.h
build libgsl-dev gsl/gsl_rng.h
build libopenblas-openmp-dev openblas_config.h
build liblapacke-dev lapack.h
build libnlopt-dev nlopt.h
trees libxgboost-dev xgboost/c_api.h
tuned libopenblas-openmp-dev openblas-openmp/cblas.h
figures gnuplot-nox gnuplot
figures curl curl
suite r-base-core Rscript
timing time time
test bats bats
test time time
test groff-base groff
test pkgconf pkg-config
test locales /usr/share/i18n/locales/de_DE
python python3-sklearn python:sklearn
python python3-pandas python:pandas
python python3-pytest python:pytest
python git git
wheel python3-pip python:pip
wheel python3-setuptools python:setuptools
wheel python3-wheel python:wheel
mpi libopenmpi-dev mpicc
mpi openmpi-bin mpirun
mpi iproute2 ip
lint clang-format clang-format
lint clang-tidy clang-tidy
lint libomp-dev clang:omp.h
lint shellcheck shellcheck
lint mypy mypy
lint python3-numpy python:numpy
root debootstrap debootstrap
fuzz afl++ afl-fuzz
fuzz clang clang
fuzz libomp-dev clang:omp.h
fuzz libclang-rt-dev clang:sanitizer/asan_interface.h
'

has_header() {
    local -a compiler
    read -ra compiler <<< "$1"
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$2" | "${compiler[@]}" -E - > /dev/null 2>&1
}

# In Debian's own Python, since the first on the PATH may not see Debian's packages.
has_module() {
    local python=/usr/bin/python3
    [[ -x $python ]] || python=python3
    "$python" -c "import importlib.util as u; exit(not u.find_spec('$1'))" 2> /dev/null
}

is_there() {
    case $1 in
    cc) has_header "${CC:-cc}" stddef.h ;;
    clang:*) has_header clang "${1#clang:}" ;;
    /*) [[ -e $1 ]] ;;
    python:*) has_module "${1#python:}" ;;
    *.h) has_header "${CC:-cc}" "$1" ;;
    *) type -P "$1" > /dev/null ;;
    esac
}

action=$1
shift
missing=()
while read -r group package proof; do
    if [[ -n $group && " $* " == *" $group "* ]] && ! is_there "$proof"; then
        missing+=("$package")
    fi
done <<< "$PACKAGES"

if [[ $action == missing ]]; then
    echo "${missing[*]}"
elif ((${#missing[@]})); then
    if ! type -P apt-get > /dev/null; then
        echo "setup: no apt-get here; install the equivalents of: ${missing[*]}" >&2
        exit 1
    fi
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update
    "${as_root[@]}" apt-get install -y --no-install-recommends ca-certificates fonts-dejavu-core \
        "${missing[@]}"
fi
