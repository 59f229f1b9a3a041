# The Python package: the tests in python/, and the ways to install it.
load helpers

PYTHON=${KP_PYTHON:-/usr/bin/python3}
export PYTHONDONTWRITEBYTECODE=1 PIP_DISABLE_PIP_VERSION_CHECK=1

# On the package's sources, and the library that is built.
pytest() {
    unsanitized # Python does not load the sanitizers' runtimes
    PYTHONPATH=$ROOT/tools/python KERNELPIPE_LIBRARY=$KP_BUILD/lib/libkernelpipe.so \
        "$PYTHON" -m pytest -q -p no:cacheprovider --basetemp pytest "$ROOT/tests/python/test_$1.py"
}

@test "Python: the estimators pass scikit-learn's checks, and work in its tools" {
    pytest sklearn
}

@test "Python: arrays, frames and labels of every type" {
    pytest inputs
}

@test "Python: recipes, intervals, weights, groups, time and reasons" {
    pytest answers
}

@test "Python: a saved model gives the same answers as in kp predict" {
    pytest files
}

@test "Python: suggest and drift" {
    pytest tools
}

@test "Python: errors, warnings, Ctrl-C, threads and forks" {
    pytest process
}

# pip_install REQUIREMENT: into the folder site.
pip_install() {
    "$PYTHON" -m pip install --quiet --no-index --no-deps --no-build-isolation --no-cache-dir --target site "$1"
}

# With nothing of the source tree but its data.
run_the_examples() {
    mkdir elsewhere && ln -s "$ROOT/data" elsewhere/data
    awk '/^```/ { inside = $0 == "```python"; next } inside' "$ROOT"/{,tools/python/}README.md > elsewhere/example.py
    [[ $(sed -n 5p elsewhere/example.py) == model.save* ]]
    echo 'print(kernelpipe.__version__, kernelpipe.__file__)' >> elsewhere/example.py
    (cd elsewhere && PYTHONPATH=$BATS_TEST_TMPDIR/site "$PYTHON" -W error::UserWarning example.py) > printed
    version=$(kp --version)
    equal "$(tail -n 1 printed)" "${version##* } $BATS_TEST_TMPDIR/site/kernelpipe/__init__.py"
    [[ -d site/kernelpipe-${version##* }.dist-info && -f site/kernelpipe/py.typed ]]
    kp from-csv < "$ROOT/data/penguins.csv" | kp predict --load elsewhere/penguins.model | kp score --set all > scores
    [ -s elsewhere/loans.model ]
    between "$(fact r2 < scores)" 0.8 1
}

@test "Python: the wheel installs, and runs the README's example with the source gone" {
    unsanitized
    mkdir tree && (cd tree && copy_tree && make wheel PYTHON="$PYTHON" > /dev/null)
    mv tree/build/wheel/kernelpipe-*-py3-none-linux_"$(uname -m)".whl .
    diff -r -x __pycache__ "$ROOT/tools/python" tree/tools/python
    rm -r tree
    pip_install kernelpipe-*.whl
    run_the_examples
}

@test "Python: pip installs from a git URL, and names a C dependency that is missing" {
    unsanitized
    mkdir tree && cd tree && copy_tree && mv build ..
    git init --quiet && git add . && git -c user.name=test -c user.email=test@example.org commit --quiet -m all
    cd ..
    # pip's clone is newer than the objects, which would all be compiled again.
    find build -type f -exec touch -d "@$(($(date +%s) + 3600))" {} +
    rm -rf build/lib
    BUILD=$PWD/build pip_install "git+file://$PWD/tree#subdirectory=tools/python"

    sed -i 's/ nlopt.h$/ absent.h/' tree/tools/packages.sh
    run ! pip_install tree/tools/python
    [[ $output == *"apt-get install libnlopt-dev"* ]]
    rm -rf tree build
    run_the_examples
}
