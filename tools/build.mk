# The library, and an executable for each file in cmd/.

CFLAGS ?= -O2 -g
BIN := $(BUILD)/bin

# Only `trees` needs XGBoost, and the rest is built without it. XGBOOST=0 leaves it out.
XGBOOST ?= $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -w tools/xgboost-probe.c $(LDFLAGS) -lxgboost \
    -o /dev/null 2>/dev/null && echo 1)
has_trees := $(call on,$(XGBOOST))
no_trees := trees is not built, as it needs XGBoost 1.6 or later (libxgboost-dev)

ALL_TOOLS := $(filter-out kp,$(sort $(basename $(notdir $(wildcard tools/cmd/*.c)))))
TOOLS := $(filter-out $(if $(has_trees),,trees),$(ALL_TOOLS))

# Debian prefers OpenBLAS's pthread build when both are there, but only the OpenMP build shares
# its threads with ours.
openblas := $(wildcard /usr/lib/$(shell $(CC) -print-multiarch 2>/dev/null)/openblas-openmp)
comm := $(if $(call on,$(MPI)),mpi,solo)

# The tools and the shared library are made of the same objects.
c_flags := -std=c11 -D_GNU_SOURCE -Itools/lib -fopenmp -fno-math-errno -fPIC -fno-semantic-interposition -Wall -Wextra
tool_names := -DTOOL_NAMES='$(foreach tool,$(TOOLS),"$(tool)",)' -DHAS_TREES=$(if $(has_trees),1,0)
mpi_flags = $(patsubst -I%,-isystem %,$(shell mpicc --showme:compile))
# OpenBLAS comes before GSL, so that only the tools that call it themselves load it.
libraries := -Wl,--as-needed $(foreach dir,$(openblas),-L$(dir) -Wl$(comma)-rpath$(comma)$(dir)) \
    -lcsv -lunistring -lnlopt $(if $(has_trees),-lxgboost) -lopenblas -lgsl -lm \
    $(if $(call on,$(MPI)),$(shell mpicc --showme:link 2>/dev/null))
compile := $(CC) $(c_flags) $(CPPFLAGS) $(CFLAGS)
link := $(CC) -fopenmp $(CFLAGS) $(LDFLAGS)

# A *_simd.c file is built for each instruction set; see lib/numeric/simd.h.
SIMD_SETS := baseline avx2 avx512
ifneq ($(findstring x86_64,$(shell $(CC) -dumpmachine 2>/dev/null)),)
simd.avx2 := -mavx2 -mfma
simd.avx512 := -mavx512f -mavx512dq -mfma -mprefer-vector-width=512
endif

simd_sources := $(wildcard tools/lib/*/*_simd.c)
set_apart := $(simd_sources) tools/lib/data/comm_% $(if $(has_trees),,$(addprefix tools/lib/,model/trees.c model/booster.c stage/learners/trees.c))
plain_sources := $(filter-out $(set_apart),$(wildcard tools/lib/*/*.c tools/lib/*/*/*.c)) tools/lib/data/comm_$(comm).c
simd_objects := $(foreach set,$(SIMD_SETS),$(simd_sources:%.c=$(BUILD)/obj/%.$(set).o))
objects := $(plain_sources:%.c=$(BUILD)/obj/%.o) $(simd_objects)
LIBRARY := $(BUILD)/libkernelpipe.a
SONAME := libkernelpipe.so.1
SHARED_LIBRARY := $(BUILD)/lib/libkernelpipe.so

library: $(SHARED_LIBRARY)

tools: $(BIN)/kp $(TOOLS:%=$(BIN)/%) $(SHARED_LIBRARY)
ifeq ($(has_trees),)
	@rm -f $(BIN)/trees
	@echo 'Note: $(no_trees).' >&2
endif

$(BUILD)/obj/%.o: %.c $(call setting,compile)
	@mkdir -p $(@D)
	$(call say,CC $<)$(compile) $(extra_flags) -MMD -MP -c $< -o $@

$(simd_objects): $(BUILD)/obj/%.o: $$(basename $$*).c $(call setting,compile) tools/build.mk
	@mkdir -p $(@D)
	$(call say,CC $< for $(simd_set))$(compile) -O3 -ffp-contract=$(fusing) -DSIMD_SET=$(simd_set) \
	    $(simd.$(simd_set)) -MMD -MP -c $< -o $@
simd_set = $(subst .,,$(suffix $*))
# Pegasos's path must not depend on the processor.
fusing = $(if $(findstring subgradient_simd,$*),off,fast)

$(BUILD)/obj/tools/lib/data/comm_mpi.o: extra_flags = $(mpi_flags)
know_the_tools := $(addprefix $(BUILD)/obj/,tools/cmd/kp.o tools/lib/pipeline/registry.o experiments/lib/versions.o)
$(know_the_tools): extra_flags = $(tool_names)
$(know_the_tools): $(call setting,TOOLS)

$(LIBRARY): $(objects) $(call setting,objects)
	$(call say,AR $@)rm -f $@ && $(AR) rcsD $@ $(objects)

$(BIN)/kp $(TOOLS:%=$(BIN)/%): $(BIN)/%: $(BUILD)/obj/tools/cmd/%.o $(LIBRARY) $(call setting,link libraries)
	@mkdir -p $(@D)
	$(call say,LD $@)$(link) $< $(LIBRARY) $(libraries) -o $@

# The linker takes from the archive only what the interface calls.
api_objects := $(filter $(BUILD)/obj/tools/lib/api/%,$(objects))
EXPORTS := tools/lib/api/exports.map

$(BUILD)/lib/$(SONAME): $(LIBRARY) $(EXPORTS) $(call setting,link libraries)
	@mkdir -p $(@D)
	$(call say,LD $@)$(link) -shared -Wl,-soname,$(SONAME),--version-script,$(EXPORTS),-z,nodelete \
	    $(api_objects) $(LIBRARY) $(libraries) -o $@

$(SHARED_LIBRARY): $(BUILD)/lib/$(SONAME)
	@ln -sf $(SONAME) $@

# Programs that the experiments and tests use, and that are not installed.
VERSIONS := $(BUILD)/programs/experiments/lib/versions

$(BUILD)/programs/%: $(BUILD)/obj/%.o $(LIBRARY) $(call setting,link libraries)
	@mkdir -p $(@D)
	$(call say,LD $@)$(link) $< $(LIBRARY) $(libraries) -o $@
.PRECIOUS: $(BUILD)/obj/%.o

-include $(wildcard $(BUILD)/obj/*/*/*.d $(BUILD)/obj/tools/lib/*/*.d $(BUILD)/obj/tools/lib/*/*/*.d)
