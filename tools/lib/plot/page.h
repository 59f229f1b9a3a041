// What surrounds a figure's layers: the terminal and its size, the axes, the labels and the key.
#pragma once

#include "plot/figure.h"

void page_write(Figure *figure); // the whole script's last part, once all layers have been added
