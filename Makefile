# kernelpipe. `make help` lists the targets; README.md in each folder has the details.

DATA_DIR ?= build/data
OFFLINE ?= 0
STRICT ?= 0
MPI ?= 0
PREFIX ?= /usr/local
BUILD ?= build

include experiments/own-data/settings.mk tools/common.mk

.DEFAULT_GOAL := all
goals := $(or $(MAKECMDGOALS),all)
.PHONY: all setup tools library test sanitize check lint study bench repeats suite arena fuzz install uninstall dist wheel clean help

ifneq ($(filter setup,$(goals)),)

# The other goals wait for the packages, and are then read by a Make that can see them.
after_setup := $(filter-out setup,$(goals))
setup:
	@tools/packages.sh install build tuned figures $(package_groups)
	@tools/packages.sh install trees || echo 'setup: going on without XGBoost, which only trees needs' >&2
	$(if $(after_setup),+@$(MAKE) $(after_setup))
$(after_setup): setup ; @:

else

ifneq ($(package_groups),)
missing := $(shell CC=$(call quote,$(CC)) tools/packages.sh missing $(package_groups))
$(if $(missing),$(error missing packages: $(missing); `make setup $(goals)` installs them))
endif

include tools/build.mk tools/install.mk
include experiments/rules.mk
include tests/rules.mk

endif

clean:
	rm -rf results/stages $(filter-out $(BUILD)/data,$(wildcard $(BUILD)/*))

help:
	@printf '  make %-10s %s\n' \
	    setup 'install the missing Debian packages, as in `make setup all`' \
	    all 'the tools, every table and every figure' \
	    tools 'only the tools, in build/bin; MPI=1 builds them on Open MPI' \
	    library 'only the C library, in build/lib; tools builds it too' \
	    study 'a report and models for your own file: CSV=houses.csv TARGET=price' \
	    test 'the test suite' \
	    sanitize 'the same under ASan and UBSan' \
	    check 'hold the results against the expected values' \
	    repeats 'the GP against boosted trees over ten splits' \
	    suite 'the GP against boosted trees on 14 real tables; PYTHON adds the peers' \
	    arena 'the GP against the published results of TabArena; PYTHON adds CatBoost' \
	    bench 'time the tools against their peers, and against threads and rows' \
	    bench-suggest 'race suggest against BoTorch, which PYTHON must have' \
	    lint 'the formatter and the linters' \
	    fuzz 'fuzz the parsers' \
	    install 'into PREFIX, under DESTDIR; uninstall undoes it' \
	    dist 'a source tarball, in build/' \
	    wheel 'the Python package, in build/wheel' \
	    clean 'remove build products and stages; downloads and results stay'
