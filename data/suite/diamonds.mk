# The prices of round-cut diamonds. They come with ggplot2, by Hadley Wickham and others, whose help page
# names no further source. Dropped: the width, y. The package's licence is MIT.
diamonds.package := ggplot2
diamonds.object := diamonds
diamonds.task := regress
diamonds.target := log:price
diamonds.dropped := y
diamonds.sha256 := afda65b70df1fe810dc917e43c00e89ed351e85533c412d227b68f7c1a776839
diamonds.grid := --depth 4,6,8 --trees 50,100,200,400,800,1600
diamonds.sample := 20000
diamonds.gp-full := --mean-only
