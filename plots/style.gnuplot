# The shared look. Colours are Okabe and Ito's, which the colour-blind can tell apart.
# Names arrive as data and text is never enhanced, so nothing in a name is interpreted.
BLUE = 0x0072B2; ORANGE = 0xE69F00; GREEN = 0x009E73; RED = 0xD55E00; SKY = 0x56B4E9
GREY = 0x999999; SILVER = 0xC4C4C4; INK = 0x222222

if (!exists("WIDTH")) { WIDTH = 720 }
if (!exists("HEIGHT")) { HEIGHT = 520 }
set terminal pngcairo size WIDTH, HEIGHT font "DejaVu Sans,10" noenhanced
set encoding utf8
set datafile separator tab
set datafile commentschars ""
set datafile columnheaders
set border 3 linecolor rgb INK
set tics nomirror out scale 0.6
set grid linetype 1 linecolor rgb 0xE8E8E8
set title font ",11"
set key noautotitle reverse Left samplen 2
set style fill solid noborder
unset pointintervalbox # with it, gnuplot 6 cuts a notch in each error bar
set format "%.10g"
KEY_BELOW = "set bmargin 7; set key horizontal center bottom at screen 0.5, 0.015 width 1"

# Cell `column` of line `line` of a table, exactly as it stands.
cell(path, line, column) = system(sprintf("sed -n %dp '%s' | cut -f %d", line, path, column))
shortened(text, most) = strlen(text) > most ? text[1:most - 1]."…" : text
set_title(about) = shortened(cell(about, 2, 2), 36)
set_unit(about) = shortened(cell(about, 3, 2), 36)
