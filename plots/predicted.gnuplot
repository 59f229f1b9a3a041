# about.tsv, the test rows, their deciles.
WIDTH = 620; HEIGHT = 600
load "style.gnuplot"
stats ARG2 using 2:1 nooutput
set title set_title(ARG1).": tuned kernel ridge on the test rows"
set xlabel "predicted (".set_unit(ARG1).")"
set ylabel "actual (".set_unit(ARG1).")"
eval KEY_BELOW
set rmargin 5
many = STATS_records > 1000
plot ARG2 using ".pred":".y" every int(STATS_records / 10000) + 1 with points pointtype 7 pointsize (many ? 0.2 : 0.6) linecolor rgb SKY title "rows", \
    x dashtype 2 linecolor rgb INK title "equal", \
    ARG3 using "predicted":"observed" with linespoints pointtype 7 linewidth 2 linecolor rgb RED title "decile means"
