# What every rule file here builds on.

SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.PHONY: FORCE

# A switch such as OFFLINE is on unless it is empty or 0.
on = $(filter-out 0,$1)

# Starts a recipe line that shows a short label in place of itself, unless V=1.
say = $(if $(call on,$(V)),,@echo '$1'; )

comma := ,
space := $() $()
from_home = $(patsubst ~/%,$(HOME)/%,$1)
quote = '$(subst ','\'',$1)'
differs = $(if $(and $(findstring <$1>,<$2>),$(findstring <$2>,<$1>)),,yes)

# $(call setting,NAME...) as a prerequisite rebuilds the target when one of those variables
# changes, in a file or on the command line. Each value is kept in a file of that name.
setting = $(addprefix $(BUILD)/settings/,$1)

.PRECIOUS: $(BUILD)/settings/%
$(BUILD)/settings/%: $$(if $$(call differs,$$(strip $$(file <$$@)),$$(strip $$($$*))),FORCE)
	@mkdir -p $(@D) && printf '%s\n' $(call quote,$(strip $($*))) > $@

# The Python package is built and tested with Debian's own Python, unless PYTHON is given.
given_python := $(call from_home,$(PYTHON))
package_python := $(or $(given_python),$(wildcard /usr/bin/python3),python3)
tests_python = $(if $(KP_SANITIZED),,$(filter tests tests/ %python.bats,$(or $(TESTS),tests)))

# The groups of tools/packages.sh that the goals need.
wants = $(if $(filter $1,$(goals)),$2)
package_groups = $(sort $(if $(filter-out setup check clean help dist uninstall,$(goals)),build) \
    $(call wants,all test study bench repeats suite arena,figures) $(call wants,suite,suite) $(call wants,suite arena,timing) \
    $(if $(given_python),,$(call wants,wheel,wheel) $(if $(tests_python),$(call wants,test,python wheel))) \
    $(call wants,test sanitize,test) $(call wants,lint,lint mpi trees) $(call wants,fuzz,fuzz) $(if $(call on,$(MPI)),mpi))
