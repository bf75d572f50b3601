# The README's commands. CMake does the building, in build/.
BUILD ?= build
PREFIX ?= /usr/local
EMBREE ?= $(abspath $(BUILD))/embree
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CONFIGURE = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
COMPILE = cmake --build $(BUILD) --parallel $(JOBS)
WITH_PYTHON = -DRAYLANE_PYTHON=ON -DPython_EXECUTABLE="$$(scripts/python -c 'import sys; print(sys.executable)')"
PYTESTS ?= tests/cli tests/python
MAKEFLAGS += --no-print-directory

.PHONY: all demo test bench install wheel clean
.NOTPARALLEL:

all:
	$(CONFIGURE) -DRAYLANE_TESTS=OFF -DRAYLANE_BENCH=OFF -DRAYLANE_PYTHON=OFF
	$(COMPILE)

demo:
	@scripts/require build
	@$(MAKE) all
	$(BUILD)/raylane render -o demo.png

test:
	@scripts/require build test
	$(CONFIGURE) -DRAYLANE_TESTS=ON -DRAYLANE_BENCH=OFF $(WITH_PYTHON)
	$(COMPILE)
	cd $(BUILD) && ctest --parallel $(JOBS) --output-on-failure
	RAYLANE=$(abspath $(BUILD))/raylane PYTHONPATH=$(abspath $(BUILD))/python scripts/python -m pytest -q -rs $(PYTESTS)

# `make bench SUITE=rays SCENE=terrain` runs a part of it.
bench:
	@scripts/require build bench
	@scripts/fetch-embree $(EMBREE)
	$(CONFIGURE) -DRAYLANE_TESTS=OFF -DRAYLANE_BENCH=ON -DRAYLANE_EMBREE=$(EMBREE)
	$(COMPILE)
	@scripts/bench $(BUILD) "$(SUITE)" "$(SCENE)"

install: all
	cmake --install $(BUILD) --prefix $(PREFIX)

wheel:
	@scripts/wheel $(BUILD) dist

clean:
	rm -rf $(BUILD) dist demo.png
