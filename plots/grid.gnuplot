# about.tsv, and a grid of two parameters in which the second changes fastest.
load "style.gnuplot"
stats ARG2 using 3 nooutput
across = int(system("tail -n +2 ".ARG2." | cut -f 2 | sort -u | wc -l"))
x(row) = int(row) % across
y(row) = int(row) / across

set title set_title(ARG1).": kernel ridge by cross-validation; the best is boxed"
set xlabel cell(ARG2, 1, 2)
set ylabel cell(ARG2, 1, 1)
set cblabel "cross-validated RMSE (".set_unit(ARG1).")" offset 1, 0
set palette defined (0 "#F4F9FC", 1 "#56B4E9")
set cbrange [STATS_min:STATS_max + (STATS_max == STATS_min)]
set xrange [-0.5:across - 0.5]
set yrange [-0.5:STATS_records / across - 0.5]
set rmargin at screen 0.8
unset grid
plot ARG2 using (x($0)):(y($0)):(0.5):(0.5):3:xtic(strcol(2)):ytic(strcol(1)) with boxxyerror linecolor palette, \
    ARG2 using (x($0)):(y($0)):(sprintf($3 < 1000 ? "%#.4g" : "%.0f", $3)) with labels, \
    ARG2 using (x($0)):($0 == STATS_index_min ? y($0) : NaN):(0.47):(0.47) with boxxyerror fillstyle empty border linewidth 3 linecolor rgb RED
