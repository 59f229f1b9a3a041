# The prices of homes sold in Lucas County, Ohio, from 1993 to 1998. The county auditor's records, by way of
# the Spatial Econometrics toolbox for Matlab. Dropped: the assessed value, and columns that restate the
# dates. The package's licence is CC0.
lucas.package := spData
lucas.object := house
lucas.task := regress
lucas.target := log:price
lucas.dropped := s1993 s1994 s1995 s1996 s1997 s1998 syear age avalue
lucas.sha256 := 46c277acf57de191fff4a42170d7cf06cfc5d98c1255c2a2e3bb8ab321ef2769
lucas.grid := --depth 3,5,7 --trees 50,100,200,400,800,1600
lucas.gp-full := --mean-only
