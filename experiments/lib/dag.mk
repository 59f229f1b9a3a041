# What the studies share. RESULTS, FIGURES, SETS and the descriptors come from ../rules.mk.

SEED ?= 0
TEST ?= 0.3
is_default_split := $(if $(call differs,$(SEED) $(TEST),0 0.3),,yes)
STAGES := $(RESULTS)/stages

export PATH := $(abspath $(BIN)):$(CURDIR)/experiments/lib/bin:$(PATH)
export GNUPLOT_LIB := plots
export LC_ALL := C.UTF-8

# A recipe for a table or a figure is a plain pipe, whose output stage.sh makes into the target.
$(RESULTS)/% $(FIGURES)/%: private SHELL := experiments/lib/stage.sh
$(RESULTS)/% $(FIGURES)/%: private .SHELLFLAGS = $(STAGES) $@

# Prerequisites. $(call uses,WORDS) is the tools named among the words and the table helpers,
# $(this_file) the rules being read, and $(call plot,NAME) a gnuplot script.
uses = $(BIN)/kp $(addprefix $(BIN)/,$(filter $(TOOLS),$1)) $(wildcard experiments/lib/bin/*) \
    experiments/lib/stage.sh
this_file = $(lastword $(MAKEFILE_LIST))
plot = plots/$1.gnuplot plots/style.gnuplot

# For recipes: the prerequisites that are tables, and gnuplot on them.
tables = $(filter %.tsv,$^)
gnuplot = gnuplot -c $(firstword $(filter %.gnuplot,$^)) $(tables)

# A learner's --report goes beside its table.
report = $(@:.tsv=.report.tsv)

# Flags for a data set: $(call task_of,SET) tells `score` the task, which the target alone may not
# show, and $(call stratify,SET) is for `split`.
task_of = --task $(if $(filter regress,$($1.task)),regress,class)
stratify = $(if $(filter regress,$($1.task)),,--stratify)

# $(call each,PATTERN,SETS): the pattern for each of those data sets.
each = $(patsubst %,$1,$2)

# Studies add their targets to these.
OUTPUTS :=

# A table's parts from every data set: those being built, and the committed ones of any skipped.
from_all_sets = $(foreach s,$2,$(if $(filter $s,$(SETS)),$(RESULTS)/$s/$1,$(wildcard $(RESULTS)/$s/$1)))
