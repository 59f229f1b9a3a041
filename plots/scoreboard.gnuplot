# scoreboard.tsv, titles.tsv: a panel for each data set, best model first.
sets = system("tail -n +2 ".ARG1." | cut -f 1 | uniq")
count = words(sets)
columns = count > 1 ? 2 : 1
WIDTH = count > 1 ? 1280 : 820
HEIGHT = 60 + 380 * ((count + 1) / 2)
load "style.gnuplot"

is_kernel(model) = strstrt(model, "rbf") + strstrt(model, "krr") + strstrt(model, "svr") + strstrt(model, "gp") > 0
set multiplot layout (count + 1) / 2, columns margins char 32, screen 0.97, char 4, screen 1 - 66.0 / HEIGHT spacing char 33, char 7 \
    title "Test scores with 95% intervals. Kernel methods in blue; train rows in brackets" font ",12"
set grid noytics
set ytics scale 0

do for [name in sets] {
    line = int(system("cut -f 1 ".ARG2." | grep -nxF -e ".name." | tail -n 1 | cut -d : -f 1"))
    metric = cell(ARG2, line, 2) eq "regress" ? "rmse" : "auc"
    rows = "< keep dataset ".name." < ".ARG1." | keep metric ".metric." | (read -r h; echo \"$h\"; sort -k 5,5g".(metric eq "rmse" ? "" : "r").")"
    set autoscale
    stats rows using 6:7 nooutput
    # A bar starts where the metric means nothing: no error, or a coin's AUC.
    start = metric eq "auc" && STATS_min_x > 0.5 ? 0.5 : 0
    end = STATS_max_y + (STATS_max_y > start ? STATS_max_y - start : 1) * 0.17
    set title shortened(cell(ARG2, line, 3), 50)
    set xlabel metric eq "rmse" ? "RMSE (".shortened(cell(ARG2, line, 4), 30)."); lower is better" : "AUC; higher is better"
    set xrange [start:end]
    set yrange [STATS_records - 0.4:-0.6]
    plot rows using 5:0:(start):5:($0 - 0.35):($0 + 0.35):(is_kernel(strcol(2)) ? SKY : SILVER):ytic(strcol(2)." (".strcol(3).")") \
            with boxxyerror linecolor rgb variable, \
        rows using 5:0:6:7 with xerrorbars pointtype -1 linecolor rgb INK, \
        rows using 7:0:(sprintf($5 < 1000 ? "%#.4g" : "%.0f", $5)) with labels left offset 0.6, 0 font ",9"
}
unset multiplot
