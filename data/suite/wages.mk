# Wages in the US Census Bureau's Current Population Survey of March 1988, as used by Bierens and Ginther
# (2001), Empirical Economics 26:307–324. The package's licence is GPL-2 or GPL-3.
wages.package := AER
wages.object := CPS1988
wages.task := regress
wages.target := log:wage
wages.sha256 := f89443c7dfaba00d25c197bfcd46cd529caac0c78e73b402dcc2725a7d6b2bef
wages.grid := --depth 2,3,4,6 --trees 25,50,100,200,400,800
wages.gp-full := --mean-only
