# Installing and packaging. Only kp goes on the PATH: split and gp would hide other programs.

VERSION := $(shell sed -n 's/.*KERNELPIPE_VERSION "\(.*\)"/\1/p' tools/lib/base/version.h)
MAN_PAGES := $(BUILD)/man/kp.1 $(TOOLS:%=$(BUILD)/man/kp-%.1)
COMPLETION := $(BUILD)/completion/kp
PKG_CONFIG_FILE := $(BUILD)/pkgconfig/kernelpipe.pc

$(BUILD)/man/kp-%.1: $(BIN)/%
	@mkdir -p $(@D)
	$(call say,MAN $@)$< --describe man > $@

$(BUILD)/man/kp.1: tools/kp.1.in $(TOOLS:%=$(BIN)/%)
	@mkdir -p $(@D)
	$(call say,MAN $@)for tool in $(TOOLS); do \
	    printf '.TP\n.BR kp\\-%s (1)\n' $$tool; $(BIN)/$$tool --describe summary; \
	done | sed -e 's/@VERSION@/$(VERSION)/' -e '/@TOOLS@/{r /dev/stdin' -e 'd}' $< > $@

$(COMPLETION): tools/kp.bash.in $(TOOLS:%=$(BIN)/%)
	@mkdir -p $(@D)
	$(call say,GEN $@)for tool in $(TOOLS); do $(BIN)/$$tool --describe completion; done | \
	    sed -e 's/@TOOLS@/$(TOOLS)/' -e '/@CASES@/{r /dev/stdin' -e 'd}' $< > $@

$(PKG_CONFIG_FILE): tools/kernelpipe.pc.in $(call setting,VERSION)
	@mkdir -p $(@D)
	$(call say,GEN $@)sed 's/@VERSION@/$(VERSION)/' $< > $@

root = $(call quote,$(DESTDIR)$(call from_home,$(PREFIX)))

install: tools $(MAN_PAGES) $(COMPLETION) $(PKG_CONFIG_FILE)
	install -D -t $(root)/bin $(BIN)/kp
	install -D -t $(root)/libexec/kernelpipe $(TOOLS:%=$(BIN)/%)
	install -D -m 644 -t $(root)/lib $(BUILD)/lib/$(SONAME)
	ln -sf $(SONAME) $(root)/lib/libkernelpipe.so
	install -D -m 644 -t $(root)/include tools/lib/api/kernelpipe.h
	install -D -m 644 -t $(root)/lib/pkgconfig $(PKG_CONFIG_FILE)
	install -D -m 644 -t $(root)/share/man/man1 $(MAN_PAGES)
	install -D -m 644 -t $(root)/share/bash-completion/completions $(COMPLETION)
	install -D -m 644 -t $(root)/share/kernelpipe data/breast-cancer.tsv data/diabetes.tsv data/co2.csv \
	    data/penguins.csv data/README.md
	install -D -m 644 -t $(root)/share/kernelpipe/examples data/examples/*.csv

uninstall:
	rm -f $(root)/bin/kp $(root)/share/bash-completion/completions/kp \
	    $(root)/lib/$(SONAME) $(root)/lib/libkernelpipe.so $(root)/lib/pkgconfig/kernelpipe.pc \
	    $(root)/include/kernelpipe.h \
	    $(foreach page,kp $(ALL_TOOLS:%=kp-%),$(root)/share/man/man1/$(page).1)
	rm -rf $(root)/libexec/kernelpipe $(root)/share/kernelpipe

# setup.py runs Make for the library, and finds it built.
wheel: $(SHARED_LIBRARY)
	rm -rf $(BUILD)/wheel
	BUILD=$(call quote,$(BUILD)) $(call quote,$(package_python)) -m pip wheel --quiet --no-index --no-deps \
	    --no-build-isolation --wheel-dir $(BUILD)/wheel tools/python

# From the files themselves rather than from git, so that an unpacked tarball can make one too.
dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/kernelpipe-$(VERSION).tar.gz --sort=name --owner=0 --group=0 \
	    --transform 's,^,kernelpipe-$(VERSION)/,' --exclude=results/stages --exclude=results/own \
	    --exclude='*.part' --exclude=__pycache__ $(foreach set,$(LARGE_SETS),--exclude=$($(set).file)) \
	    Makefile README.md .gitignore .gitattributes .clang-format .clang-tidy .ci tools experiments data results plots tests
