BUILD ?= build
include tools/common.mk
include tools/build.mk
