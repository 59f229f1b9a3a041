# bench.tsv.
WIDTH = 860; HEIGHT = 780
load "style.gnuplot"
stats ARG1 using "target" nooutput
set title "Speed against the peers: their time over ours"
set xlabel "ratio (log scale); higher is better"
set logscale x
set xtics (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)
set grid noytics
set ytics scale 0
eval KEY_BELOW
set bmargin 6
plot [0.1:60] [STATS_records - 0.4:-0.6] \
    ARG1 using "ratio":0:(0.1):"ratio":($0 - 0.3):($0 + 0.3) with boxxyerror linecolor rgb SKY title "measured", \
    ARG1 using "target":0:ytic(strcol("job")." / ".strcol("peer")) with points pointtype 13 pointsize 1.4 linecolor rgb INK title "target", \
    ARG1 using (0.1):0:(sprintf("%.3g×", column("ratio"))) with labels left offset 1, 0
