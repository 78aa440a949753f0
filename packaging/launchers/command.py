"""The bundle's `tdcs` executable."""

from tdcs_gui.cli.main import main

raise SystemExit(main())
