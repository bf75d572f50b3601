#!python
"""The raylane command as pip installs it.

The program lies inside the package, where it finds the libraries that a wheel carries. The package is not imported,
since NumPy alone takes longer to load than many commands take to run.
"""

import os
import signal
import sys
from importlib.util import find_spec

# Python ignores this signal, and the program would inherit that.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)

package = find_spec("raylane")
for folder in (package and package.submodule_search_locations) or ():
    program = os.path.join(folder, "bin", "raylane")
    if os.path.isfile(program):
        os.execv(program, sys.argv)
sys.exit("raylane: the package that Python finds has no program in it; check PYTHONPATH, or install it again")
