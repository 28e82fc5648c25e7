# Builds one impl without Ringbench: make SCHEME=sntrup761 IMPL=ref [CC=...] [OUT=...]
SCHEME ?= sntrup761
IMPL ?= ref
OUT ?= build/$(SCHEME)/$(IMPL)
PYTHON ?= python3
PREFIX = rb_$(SCHEME)_$(subst -,_,$(IMPL))_
COMPILE = $(CC) $(KEM_FLAGS) -DRB_PREFIX=$(PREFIX) $(CFLAGS) -MMD -MP -c -o $@ $<

all: $(OUT)/libkem.a

$(OUT)/build.mk: generate.py $(shell find generator manifest -name '*.py' -o -name '*.toml')
	$(PYTHON) -B generate.py emit $(SCHEME) $(IMPL) $(OUT)

include $(OUT)/build.mk
-include $(OBJECTS:.o=.d)

$(OUT)/libkem.a: $(OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

.PHONY: all
