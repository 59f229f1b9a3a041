# How long R packages took to check, as CRAN's pages gave it. Dropped: the package's name, and how the check
# ended. The package's licence is MIT.
check-times.package := modeldata
check-times.object := check_times
check-times.task := regress
check-times.target := log:check_time
check-times.dropped := package status
check-times.sha256 := bf88c0a444feaaee0a7c1248691e8ff0f0b56e310026ecfc2f1039874f6df718
check-times.grid := --depth 2,3,4,6,8 --trees 25,50,100,200,400
