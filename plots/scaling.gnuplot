# bench-scaling.tsv.
WIDTH = 1250; HEIGHT = 500
load "style.gnuplot"
rows(job) = "< keep job '".job."' < ".ARG1
JOBS = "svm svr gp-ard krr-exact krr-centers gp-neighbors"
array COLOUR[6] = [BLUE, SKY, GREEN, ORANGE, RED, INK]
array POINT[6] = [7, 5, 13, 9, 11, 6]

set multiplot layout 1, 3 margins 0.06, 0.98, 0.22, 0.9 spacing 0.08
set logscale xy
set xrange [1000:1.5e6]
set format x "%.0s%c"
set xlabel "train rows"
do for [panel = 1:2] {
    set title word("Time 'Peak memory'", panel)
    set ylabel word("seconds megabytes", panel)
    if (panel == 1) { set key vertical maxrows 1 at screen 0.35, 0.02 center bottom } else { unset key }
    plot for [k = 1:6] rows(word(JOBS, k)) using 2:4 + panel with linespoints \
        pointtype POINT[k] linewidth 2 linecolor rgb COLOUR[k] title word(JOBS, k)
}

if (system("grep -c ^mpi- ".ARG1." || true") > 0) {
    unset logscale
    set title "krr on one rank and two, a thread each"
    set xlabel "job, train rows and ranks" offset 0, -1
    set ylabel "seconds"
    set grid noxtics
    set xtics font ",9"
    set boxwidth 0.7
    plot [-0.6:3.6] [0:*] rows("mpi-.*") using 0:5:($3 == 1 ? GREY : BLUE):xtic(sprintf("%s\n%dk, %d", strcol(1)[5:], $2 / 1000, $3)) \
        with boxes linecolor rgb variable
}
unset multiplot
