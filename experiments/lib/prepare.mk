# From a data set's file to the tables that the models read.

# The committed lists of sampled rows belong to the default split.
sample_rows = $(if $(is_default_split),$($1.sample_rows))
sampling = $(if $(call sample_rows,$1),--sample-rows $(call sample_rows,$1),$(addprefix --sample ,$($1.sample)) \
    --folds 5 --seed $(SEED) $(call stratify,$1))

source_file = $(subst $(space),\ ,$($1.path))

define prepare
$(STAGES)/$(set)/table.tsv: $$(call source_file,$(set)) $(filter data/%,$($(set).prepare)) \
        $(call uses,$($(set).prepare)) $(call setting,$(set).path $(set).prepare)
	($$($(set).prepare)) < $$(call quote,$$($(set).path))
endef
$(foreach set,$(SETS),$(eval $(prepare)))

$(call each,$(STAGES)/%/checksum.tsv,$(SETS)): $(STAGES)/%/checksum.tsv: $(STAGES)/%/table.tsv \
        $(call uses) $(call setting,%.sha256)
	checksum $* $($*.sha256) < $<

$(call each,$(STAGES)/%/about.tsv,$(SETS)): $(STAGES)/%/about.tsv: $(call setting,%.title %.unit)
	printf 'name\tvalue\ntitle\t%s\nunit\t%s\n' $(call quote,$($*.title)) $(call quote,$($*.unit))

$(call each,$(STAGES)/%/split.tsv,$(SETS)): $(STAGES)/%/split.tsv: $(STAGES)/%/table.tsv \
        $(STAGES)/%/checksum.tsv $(call uses,split) $(this_file) $(call setting,SEED TEST %.task)
	kp split --test $(TEST) --seed $(SEED) $(call stratify,$*) < $<

$(call each,$(STAGES)/%/encoded.tsv,$(SETS)): $(STAGES)/%/encoded.tsv: $(STAGES)/%/split.tsv $(call uses,encode)
	kp encode < $<

$(call each,$(STAGES)/%/z.tsv,$(SETS)): $(STAGES)/%/z.tsv: $(STAGES)/%/encoded.tsv $(call uses,standardize)
	kp standardize < $<

$(call each,$(STAGES)/%/rank.tsv,$(SETS)): $(STAGES)/%/rank.tsv: $(STAGES)/%/encoded.tsv $(call uses,standardize)
	kp standardize --method rank < $<

define sample
$(STAGES)/$(set)/$(scaled)-sample.tsv: $(STAGES)/$(set)/$(scaled).tsv $(call sample_rows,$(set)) \
        $(call setting,$(set).sample $(set).sample_rows)
	kp split $$(call sampling,$(set)) < $$<
endef
$(foreach set,$(SETS),$(foreach scaled,z rank,$(eval $(sample))))

$(call each,$(RESULTS)/%/provenance.tsv,$(SETS)): $(RESULTS)/%/provenance.tsv: \
        $(STAGES)/%/checksum.tsv $(VERSIONS) $(call setting,SEED TEST)
	{ cat $<; printf 'seed\t%s\ntest_share\t%s\n' $(SEED) $(TEST); $(VERSIONS) | tail -n +2; } | label dataset $* $(call carry_trees,name)

$(RESULTS)/provenance.tsv: $(call from_all_sets,provenance.tsv,$(ALL_SETS)) $(call setting,ALL_SETS)
	stack $(tables)

OUTPUTS += $(RESULTS)/provenance.tsv
