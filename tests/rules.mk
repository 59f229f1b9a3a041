# Tests, linters and fuzzing.

UNITS := $(patsubst %.c,$(BUILD)/programs/%,$(wildcard tests/unit/*.c tests/fuzz/*.c))
TESTS ?= tests

# See tests/unit/heap.h.
wrap_heap := $(foreach name,malloc calloc aligned_alloc realloc vasprintf gsl_rng_alloc nlopt_create,-Wl,--wrap=$(name))
$(addprefix $(BUILD)/programs/tests/unit/,attempts library): private libraries += $(wrap_heap)
$(BUILD)/programs/tests/unit/failures: private libraries += $(wrap_heap) -Wl,--wrap=store_numbers

# The MPI tests run where Open MPI is installed, on a build of their own.
mpi_build := $(if $(call on,$(MPI)),$(BUILD),$(if $(shell type -P mpicc),$(BUILD)/mpi))

test: tools $(UNITS) $(VERSIONS) $(ELO)
	$(if $(filter-out $(BUILD),$(mpi_build)),$(MAKE) MPI=1 BUILD=$(mpi_build) $(mpi_build)/bin/kp $(mpi_build)/bin/krr $(mpi_build)/bin/svm)
	@env -u MAKEFLAGS -u MAKELEVEL -u MFLAGS KP_BUILD=$(call quote,$(abspath $(BUILD))) \
	    KP_MPI_BUILD=$(call quote,$(abspath $(mpi_build))) KP_PYTHON=$(call quote,$(package_python)) \
	    $(foreach s,$(LARGE_SETS),KP_DATA_$(subst -,_,$s)=$(call quote,$($s.path))) \
	    bats --tap --print-output-on-failure $(TESTS) | awk -f tests/tally.awk

# Most of the suite's time goes in starting programs, and static runtimes start sooner. Clang's
# always are static.
static_sanitizers = $(if $(findstring clang,$(shell $(CC) --version)),,-static-libasan -static-libubsan)

sanitize:
	KP_SANITIZED=1 $(MAKE) test BUILD=$(BUILD)/sanitize mpi_build= LDFLAGS=$(call quote,$(LDFLAGS) $(static_sanitizers)) \
	    CFLAGS='-O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'

c_sources = $(shell find tools experiments tests -name '*.c')
shell_scripts = $(shell find tools experiments tests -name '*.sh' -o -name '*.bats' -o -name '*.bash') \
    $(wildcard .ci/*) tools/kp.bash.in experiments/lib/bin/checksum
python_sources = $(shell find experiments tools -name '*.py')
python_tests = $(wildcard tests/python/*.py)
RUFF ?= $(shell type -P ruff)

# Releases of clang-format lay out the same code differently, so one of them is the judge.
FORMAT_RELEASE := 14
CLANG_FORMAT ?= $(or $(shell type -P clang-format-$(FORMAT_RELEASE)),clang-format)
can_judge_layout = $(findstring version $(FORMAT_RELEASE).,$(shell $(CLANG_FORMAT) --version))

# The static analyser takes nine tenths of clang-tidy's time. It explores so many states of each
# function; its own default is 225000.
ANALYZER_NODES ?= 50000
analyzer_budget = -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)

lint:
	$(if $(can_judge_layout),$(CLANG_FORMAT) --dry-run --Werror $(c_sources) $(shell find tools tests -name '*.h'), \
	    @echo 'lint: the layout is not checked, as that needs clang-format $(FORMAT_RELEASE)' >&2)
	printf '%s\n' $(c_sources) | xargs -P "$$(nproc)" -I {} \
	    clang-tidy --quiet {} -- $(c_flags) $(tool_names) $(mpi_flags) $(analyzer_budget) 2>&1 | { grep -v ' generated\.$$' || true; }
	shellcheck -x $(shell_scripts)
ifeq ($(RUFF),)
	@echo 'lint: there is no ruff, so only mypy checks the Python' >&2
else
	$(RUFF) check --no-cache --line-length 100 --select E,F,W,I,B,UP,ANN $(python_sources)
	$(RUFF) check --no-cache --line-length 100 --select E,F,W,I,B,UP $(python_tests)
	$(RUFF) format --no-cache --line-length 100 --check $(python_sources) $(python_tests)
endif
	mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy $(python_sources)

FUZZ_SECONDS ?= 60

fuzz: tools
	AFL_QUIET=1 $(MAKE) tools $(addprefix $(BUILD)/fuzz/programs/tests/fuzz/,options expression) BUILD=$(BUILD)/fuzz CC=afl-clang-fast \
	    CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'
	tests/fuzz/fuzz.sh $(BUILD)/fuzz $(FUZZ_SECONDS)
