# The README's commands. CMake does the building, in build/.
BUILD ?= build
PREFIX ?= /usr/local
EMBREE ?= $(abspath $(BUILD))/embree
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CONFIGURE = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
COMPILE = cmake --build $(BUILD) --parallel $(JOBS)
WITH_PYTHON = -DRAYLANE_PYTHON=ON -DPython_EXECUTABLE="$$(scripts/python -c 'import sys; print(sys.executable)')"
PORT ?= 8000
PYTESTS ?= tests/cli tests/python
MAKEFLAGS += --no-print-directory

.PHONY: all demo test lab serve test-lab bench install wheel clean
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

lab:
	@scripts/require lab
	cmake -S . -B $(BUILD)/wasm --log-level=WARNING -DCMAKE_TOOLCHAIN_FILE=cmake/wasm32.cmake -DRAYLANE_IO=OFF \
		-DRAYLANE_INSTALL=OFF -DLAB_FOLDER=$(abspath $(BUILD))/lab $(CMAKE_FLAGS)
	cmake --build $(BUILD)/wasm --parallel $(JOBS)

serve: lab
	python3 -m http.server --bind 127.0.0.1 --directory $(BUILD)/lab $(PORT)

test-lab: lab
	@scripts/require build test browser
	@$(MAKE) all
	RAYLANE=$(abspath $(BUILD))/raylane RAYLANE_LAB=$(abspath $(BUILD))/lab scripts/python -m pytest -q tests/lab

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
