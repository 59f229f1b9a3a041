# about.tsv, and lengthscales.tsv in rising order. Only the 30 shortest are drawn.
shown = int(system("tail -n +2 ".ARG2." | head -n 30 | wc -l"))
HEIGHT = 130 + 20 * shown
load "style.gnuplot"
set title set_title(ARG1).": the GP's length scales"
set xlabel "length scale (standard deviations, log scale); shorter matters more"
# gnuplot's reader would act on quotes in a name, so the labels are fetched one by one.
set ytics scale 0 ()
do for [k = 1:shown] { set ytics add (shortened(cell(ARG2, k + 1, 1), 30) k - 1) }
values = "< cut -f 2 ".ARG2." | head -n 31"
stats values using 1 nooutput
set logscale x
set rmargin 4
plot [STATS_min / 2:STATS_max * 2] [shown - 0.4:-0.6] values using 1:0 with points pointtype 7 pointsize 1.2 linecolor rgb BLUE
